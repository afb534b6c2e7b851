import type { ByContent } from '../../core/by-content/by-content.ts';
import type { Change, History } from '../../core/history.ts';
import { lazy } from '../../core/memo.ts';
import { noteEveryCommit, noteTraced, searching } from '../../core/recording.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { branchCommit } from './branch-commit.ts';
import { CommitLog, parseCommit, runLog } from './commit-log.ts';
import { editedFiles, editedSince } from './edited-files.ts';
import { type Git, PLAIN_DIFF, records } from './git.ts';
import type { Log } from './log-cache.ts';
import { blobReader, treeReader } from './objects.ts';
import { pastOf, type Recent } from './past.ts';
import { renameReader } from './renames.ts';
import { commitSnapshot } from './stored-snapshot.ts';
import { contentIn, type Start, uncommittedChange } from './uncommitted.ts';

export interface Ancestry {
  git: Git;
  /** The commit that the snapshot shows, or starts from. */
  tip: string;
  log: Promise<Log>;
  /** For verdicts on the past. It keeps none where the clone may yet fetch what it lacks. */
  recall: Change['recall'];
  byContent: ByContent;
  /** The last commit of a judged change that starts at the tip. */
  head?: string | undefined;
  /** If they are known, the only paths that a judged change can have edited. */
  differing?: string[] | undefined;
}

/** The past of a snapshot, which may differ from its tip commit. With a `base`, the last change starts from that. */
export function gitHistory(ancestry: Ancestry, snapshot: Snapshot, base?: Snapshot): History {
  const recent = base ? () => changesSince(ancestry, base, snapshot) : changesSinceTip(ancestry, snapshot);
  const past = lazy(async () => {
    const [log, changes] = await Promise.all([ancestry.log, recent()]);
    return pastOf(ancestry, new CommitLog(log.bytes), snapshot, changes);
  });
  return {
    gap: async () => (await ancestry.log).gap,
    past,
    mainline: lazy(async () => {
      noteEveryCommit();
      const format = ['-z', '--format=%H %ct %s', '--encoding=UTF-8', '--no-notes'];
      const { stdout } = await ancestry.git.run(['log', '--first-parent', ...format, ancestry.tip, '--']);
      return records(stdout).map(parseCommit);
    }),
    async commitSinceBase(path, words) {
      const { git, tip, head = tip } = ancestry;
      noteTraced(path);
      return head === tip ? undefined : branchCommit(git, { base: tip, head }, snapshot, path, words);
    },
    changesSinceBase: lazy(async () => {
      const { git, tip, head = tip } = ancestry;
      if (head === tip) return [];
      noteEveryCommit();
      const log = new CommitLog((await runLog(git, [head, `^${tip}`])).stdout);
      return [...pastOf(ancestry, log, snapshot, await past()).commits()];
    }),
    snapshotAt: ({ id }) => commitSnapshot(ancestry.git, id),
    otherRefs: lazy(async () => {
      const { stdout } = await ancestry.git.run(['for-each-ref', '--format=%(HEAD)%(refname)']);
      const refs = [...stdout.toString().matchAll(/^(.)refs\/(?:heads|tags|remotes\/[^/\n]+)\/(.+)/gm)];
      const current = refs.find(([, mark]) => mark === '*')?.[2];
      return new Set(refs.flatMap(([, , name = '']) => (name === current || name === 'HEAD' ? [] : name)));
    }),
    async wasExecutable(path) {
      noteTraced(path);
      const args = ['log', ...PLAIN_DIFF, '--follow', '--raw', '--format=', ancestry.tip, '--', path];
      return records((await ancestry.git.run(args)).stdout).some((record) => /^\n?:\d+ 100755 /.test(record));
    },
  };
}

/** Git starts at once, and the rest waits until it is asked for. */
function changesSinceTip({ git, tip, byContent, recall }: Ancestry, snapshot: Snapshot): () => Promise<Recent> {
  const listing = git.run(['ls-tree', '-r', '-z', '--full-tree', tip]);
  return async () => {
    const ids = new Map(records((await listing).stdout).map(pathAndId));
    const start: Start = {
      files: new Set(ids.keys()),
      read: (path) => blobReader(git)(`${tip}:${path}`),
      versionOf: (path) => ids.get(path),
      list: (folder) => treeReader(git)(`${tip}:${folder}`),
      edited: [],
      isJudged: false,
    };
    return { uncommitted: uncommittedChange(start, snapshot, recall), edited: editedFiles(ids, snapshot, byContent) };
  };
}

async function changesSince(ancestry: Ancestry, base: Snapshot, snapshot: Snapshot): Promise<Recent> {
  const start: Start = {
    files: new Set(searching(() => base.paths.files)),
    read: contentIn(base),
    versionOf: (path) => base.versionOf?.(path),
    list: async (folder) => base.paths.namesIn(folder),
    edited: await editedSince(base, snapshot, ancestry),
    isJudged: true,
  };
  const edited = new Set(start.edited);
  const change = uncommittedChange(start, snapshot, ancestry.recall);
  return {
    uncommitted: { ...change, renames: lazy(() => withUnreadRenames(ancestry, change)) },
    edited: async (paths) => paths.filter((path) => edited.has(path)),
  };
}

/** A sparse checkout or a partial clone lacks the content by which to pair files. Git can still pair what is committed. */
async function withUnreadRenames({ git, tip, head = tip }: Ancestry, change: Change): ReturnType<Change['renames']> {
  const renames = new Map(await change.renames());
  const unpaired = new Set(change.removed().filter((path) => !renames.has(path)));
  const added = new Set(change.added());
  if (head === tip || unpaired.size === 0 || added.size === 0) return renames;
  for (const [from, rename] of (await renameReader(git)(`${head} ${tip}`)) ?? []) {
    if (!unpaired.has(from) || !added.has(rename.to)) continue;
    const contents = await Promise.all([change.readBefore(from), change.readAfter(rename.to)]);
    if (contents.includes(undefined)) renames.set(from, rename);
  }
  return renames;
}

/** From a record of `ls-tree`. */
function pathAndId(record: string): [string, string] {
  const tab = record.indexOf('\t');
  return [record.slice(tab + 1), record.slice(record.lastIndexOf(' ', tab) + 1, tab)];
}
