// The state to hold the working tree against, so that the difference is the agent's own work and no one else's.

import { join } from 'node:path';
import { unique } from '../../../core/collections.ts';
import { foldersUpFrom } from '../../../core/paths.ts';
import { linkStatsIfAny } from '../../../core/stats.ts';
import type { Base } from '../../../engine/views.ts';
import type { Git } from '../../../system/git/git.ts';
import { blobReader } from '../../../system/git/objects.ts';
import { type Move, movesOfHead, pathsChangedBetween } from '../../../system/git/reflog.ts';
import { type Checkpoint, checkpointAt, type Look, smallFile } from './checkpoint.ts';

/** Any other move, such as a pull, a checkout, a rebase or a reset, brings work that was done elsewhere. */
const OWN_WORK = /^(?:commit(?: \((?:amend|initial)\))?|revert)$/;

type Content = Uint8Array | undefined;

/** The checkpoint, with all that was brought in since. A file that both the agent and others changed counts as theirs. */
export async function baseOf(git: Git, start: Checkpoint, now: Look): Promise<Base> {
  const moves = await movesSince(git, start, now);
  const commit = moves.findLast(({ action }) => !OWN_WORK.test(action))?.commit ?? start.head;
  const changed = (from: string | undefined, to: string | undefined): Promise<string[]> =>
    from === undefined || to === undefined ? Promise.resolve([]) : pathsChangedBetween(git, from, to);
  const jumps = jumpsIn(start.head, moves);
  const brought = new Set((await Promise.all(jumps.map(([from, to]) => changed(from, to)))).flat());
  const committed = new Set(await changed(start.head, commit));
  const touched = new Set([...(await changed(commit, now.head)), ...Object.keys(now.dirty)]);

  // What is too large to keep is taken to be unchanged.
  const today = (path: string): Content =>
    smallFile(now.root, path) ?? (linkStatsIfAny(join(now.root, path)) && new Uint8Array());
  const wasDirty = (path: string): boolean => Object.hasOwn(start.dirty, path);
  const atStart = async (path: string): Promise<Content> => {
    if (!wasDirty(path)) return blobReader(git)(`${start.head}:${path}`);
    if (!Object.hasOwn(start.contents, path)) return today(path);
    return typeof start.contents[path] === 'string' ? Buffer.from(start.contents[path], 'base64') : undefined;
  };
  const edits = new Map<string, Content>();
  const paths = unique([
    ...Object.keys(start.dirty),
    ...committed,
    ...[...brought].filter((path) => touched.has(path)),
  ]);
  await Promise.all(
    paths.map(async (path) => {
      if (!brought.has(path)) {
        const isStashed = jumps.length > 0 && !touched.has(path) && !committed.has(path);
        if (!isStashed) edits.set(path, await atStart(path));
      } else if (touched.has(path) && (wasDirty(path) || isSame(await atStart(path), today(path)))) {
        // The person's edit came back from a stash, or a reset has left a file as it was.
        edits.set(path, today(path));
      }
    }),
  );
  return { commit, edits, differing: unique([...touched, ...edits.keys()]).sort() };
}

/** Without a log that leads from the checkpoint to today, no commit is known to be the agent's. */
async function movesSince(git: Git, start: Checkpoint, { head }: Look): Promise<Pick<Move, 'commit' | 'action'>[]> {
  const all = await movesOfHead(git);
  const isWhole = all[start.moves - 1]?.commit === start.head && all.at(-1)?.commit === head;
  return isWhole
    ? all.slice(start.moves)
    : head === undefined || head === start.head
      ? []
      : [{ commit: head, action: '' }];
}

/** From where to where each run of foreign moves led. Going to another branch and back brings nothing. */
function jumpsIn(head: string | undefined, moves: Pick<Move, 'commit' | 'action'>[]): [string | undefined, string][] {
  const jumps: [string | undefined, string][] = [];
  for (const [at, { commit, action }] of moves.entries()) {
    const before = moves[at - 1];
    if (OWN_WORK.test(action)) continue;
    const from = before && !OWN_WORK.test(before.action) ? jumps.pop()?.[0] : (before?.commit ?? head);
    jumps.push([from, commit]);
  }
  return jumps;
}

function isSame(a: Content, b: Content): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

/**
 * For a repository in which no hook saw the turn begin, as when the agent has gone into a new worktree. What is older than
 * `time` was there before. With no time, all that is not committed counts.
 */
export async function checkpointByTime(git: Git, now: Look, time: number | undefined): Promise<Checkpoint> {
  // A deletion leaves its time on the nearest folder that is still there.
  const changedAt = (path: string): number =>
    foldersUpFrom(path).reduce<number | undefined>(
      (known, one) => known ?? linkStatsIfAny(join(now.root, one))?.ctimeMs,
      undefined,
    ) ?? 0;
  const older = Object.entries(now.dirty).filter(([path]) => time !== undefined && changedAt(path) < time);
  const checkpoint = await checkpointAt(git, { ...now, dirty: Object.fromEntries(older) }, []);
  const all = await movesOfHead(git);
  const later = time === undefined ? -1 : all.findIndex((move) => move.time * 1000 > time);
  // The first entry made the clone or the worktree.
  const moves = later === -1 ? all.length : Math.max(later, 1);
  return { ...checkpoint, moves, head: all[moves - 1]?.commit ?? now.head };
}
