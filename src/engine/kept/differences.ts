// The files that have changed or come since a run, from git and from the disk. Nothing here may load the checks.

import { groupBy, unique } from '../../core/collections.ts';
import { digestOf } from '../../core/digest.ts';
import { unrecorded } from '../../core/recording.ts';
import { peekAt } from '../../core/snapshot/peek.ts';
import { takeStamp } from '../../core/stamp.ts';
import { linkStatsIfAny } from '../../core/stats.ts';
import { MOST_SOURCE_BYTES } from '../../formats/source/source-bytes.ts';
import { Git } from '../../system/git/git.ts';
import { type Modification, modifiedBetween, modifiedInIndex } from '../../system/git/modifications.ts';
import { type BlobReader, blobReader } from '../../system/git/objects.ts';
import { givenIndex } from '../../system/git/settings.ts';
import type { Base } from '../views.ts';
import { type Content, type Difference, type Leeway, pathOf } from './harmless.ts';

const EMPTY = new Uint8Array();

export interface Changes {
  /** Files whose stamps no longer hold. */
  edited: string[];
  /** Files that git lists now, and did not then. */
  added: string[];
  /** Where a name, such as `HEAD`, led then and leads now. */
  commits: [string, string][];
  isStaged: boolean;
  base: Base | undefined;
}

/** Undefined if anything else has happened, such as a removal or a merge. */
export async function differencesOf(
  leeway: Leeway,
  { edited, added, commits, isStaged, base }: Changes,
  env: NodeJS.ProcessEnv,
): Promise<Difference[] | undefined> {
  const { root, tip, isJudged } = leeway;
  const git = new Git(root, env).unrecorded();
  const blob = blobReader(git);
  // The reader of blobs starts up while git finds out which are wanted.
  if (commits.length > 0 || isStaged) void blob(tip);
  const [committed, staged, sinceBase] = await Promise.all([
    committedIn(leeway, git, base ? [...commits, [tip, base.commit ?? '']] : commits),
    isStaged ? modifiedInIndex(git, tip, givenIndex(root, env)) : [],
    base ? versionsInBase(root, base, blob) : new Map<string, Content>(),
  ]);
  if (!committed || !staged || !sinceBase) return undefined;

  const inIndex = new Map(staged.map(({ path, after }) => [path, after]));
  const byPath = groupBy(committed, ({ path }) => path);
  const newSinceRun = new Set(added);
  // A file that a commit adds and git does not list has been removed again.
  const mayBeNew = new Set([...added, ...leeway.uncommitted]);
  const fresh = new Set([
    ...added,
    ...[...committed, ...staged].filter(({ before }) => !before).map(({ path }) => path),
    ...[...sinceBase].filter(([, content]) => !content).map(([path]) => path),
  ]);
  const paths = unique([
    ...fresh,
    ...edited.map((file) => pathOf(leeway, file)),
    ...byPath.keys(),
    ...inIndex.keys(),
    ...sinceBase.keys(),
  ]);
  const isPresent = (path: string): boolean => (isStaged ? !fresh.has(path) || inIndex.has(path) : isFile(root, path));
  if (!paths.every(isPresent) || ![...fresh].every((path) => mayBeNew.has(path))) return undefined;

  return paths.map((path): Difference => {
    const ids = unique(byPath.get(path)?.flatMap(({ before, after }) => [before ?? after, after]) ?? []);
    const inTip = `${tip}:${path}`;
    const version = isStaged ? (inIndex.get(path) ?? inTip) : takeStamp(`${root}/${path}`, false);
    // To a search, a file that is not there is an empty one.
    const absent = mayBeNew.has(path) ? EMPTY : undefined;
    return {
      path,
      isNew: fresh.has(path),
      isMereEdit: !isJudged && !isStaged && !base && !fresh.has(path) && !byPath.has(path),
      key: version && !sinceBase.has(path) ? digestOf([path, version, ...ids].join()) : undefined,
      async read() {
        if (isLarge(root, path)) return [undefined, undefined];
        const [atTip = absent, now, ...between] = await Promise.all([
          newSinceRun.has(path) ? undefined : blob(inTip),
          isStaged && version ? blob(version) : contentAt(root, path),
          ...ids.map(blob),
        ]);
        const inBase = sinceBase.has(path) ? [sinceBase.get(path) ?? absent] : isJudged && !base ? [atTip] : [];
        return [atTip, now, ...between, ...inBase];
      },
    };
  });
}

async function committedIn(leeway: Leeway, git: Git, commits: [string, string][]): Promise<Modification[] | undefined> {
  const moves = commits.filter(([then, now]) => then !== now);
  const lists = await Promise.all(moves.map(([then, now]) => modifiedBetween(git, then, now, leeway.moreCommits)));
  const matters = (subject: string): boolean => leeway.subjects.some((one) => new RegExp(one, 'i').test(subject));
  if (lists.some((list) => !list || list.subjects.some(matters))) return undefined;
  const all = lists.flatMap((list) => list?.files ?? []);
  // The search of old code looks first at files that have been changed. The run could tell what that would do only for the
  // files that it saw, so one that is added and then changed ends the result.
  const added = new Set(all.filter(({ before }) => !before).map(({ path }) => path));
  return all.some(({ path, before }) => before && added.has(path)) ? undefined : all;
}

/** What the base has of each file that differs from it. */
async function versionsInBase(
  root: string,
  { commit, edits, differing }: Base,
  blob: BlobReader,
): Promise<Map<string, Content> | undefined> {
  if (!differing) return undefined;
  const versions = differing.map(async (path): Promise<[string, Content][]> => {
    const before = edits?.has(path) ? edits.get(path) : await blob(`${commit}:${path}`);
    const now = peekAt(`${root}/${path}`, MOST_SOURCE_BYTES);
    const isSame = before && now ? Buffer.compare(before, now) === 0 : !before && !isFile(root, path);
    return isSame ? [] : [[path, before]];
  });
  return new Map((await Promise.all(versions)).flat());
}

function contentAt(root: string, path: string): Content {
  const bytes = peekAt(`${root}/${path}`, MOST_SOURCE_BYTES);
  return bytes && Buffer.from(bytes);
}

function isFile(root: string, path: string): boolean {
  return unrecorded(() => linkStatsIfAny(`${root}/${path}`))?.isFile() === true;
}

/** Git gives a blob only whole, and so large a file has no imprint anyway. Today's size stands for that of every version. */
function isLarge(root: string, path: string): boolean {
  return (unrecorded(() => linkStatsIfAny(`${root}/${path}`))?.size ?? 0) > MOST_SOURCE_BYTES;
}
