import type { Change, Past } from '../../core/history.ts';
import { lazy, memoByName } from '../../core/memo.ts';
import { childOf, nameOf, parentOf } from '../../core/paths.ts';
import { noteAsked, noteEveryCommit, noteTraced, searching } from '../../core/recording.ts';
import { PathIndex } from '../../core/snapshot/path-index.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import type { CommitLog } from './commit-log.ts';
import { type Git, PLAIN_DIFF } from './git.ts';
import { blobReader, treeReader } from './objects.ts';
import { keptRenames, renameReader } from './renames.ts';

/** What has happened since the last commit of a log. */
export type Recent = Pick<Past, 'uncommitted' | 'edited'>;

/** The commits of a log as changes, which read their details from git on demand. */
export function pastOf(
  { git, tip, recall }: { git: Git; tip: string; recall: Change['recall'] },
  log: CommitLog,
  snapshot: Snapshot,
  { uncommitted, edited }: Recent,
): Past {
  const readBlob = blobReader(git);
  const readTree = treeReader(git);
  const readRenames = renameReader(git);
  const isGone = (path: string): boolean => !snapshot.paths.hasFile(path);
  const removed = new Set(uncommitted.removed());
  const gone = new PathIndex([...removed, ...searching(() => [...log.lastDeletion.keys()].filter(isGone))]);
  for (const path of gone.files) noteAsked('at', path);

  const changes = new Map<number, Change>();
  const changeAt = (index: number): Change => {
    const change = changes.get(index) ?? committedChange(index);
    changes.set(index, change);
    return change;
  };

  const changesTo = memoByName((path) => log.touching(path).map(changeAt));
  const lastChanges = lazy(() => log.lastChanges());

  function* newestFirst(): Iterable<Change> {
    for (let index = 0; index < log.length; index++) yield changeAt(index);
  }

  async function filesIn(revision: string, folder: string): Promise<string[]> {
    const paths = (await readTree(`${revision}:${folder}`)).map((name) => childOf(folder, name));
    const files = paths.map((path) => (path.endsWith('/') ? filesIn(revision, path.slice(0, -1)) : path));
    return (await Promise.all(files)).flat();
  }

  function committedChange(index: number, mergeParent?: string): Change {
    const commit = log.commit(index);
    const addedFiles = lazy(() => log.addedIn(index));
    const parent = mergeParent ?? `${commit.id}^`;
    return {
      commit,
      age: index + 1,
      added: addedFiles,
      removed: lazy(() => log.removedIn(index)),
      filesBefore: memoByName((folder) => filesIn(parent, folder)),
      touched: lazy(() => log.touchedIn(index)),
      renames: lazy(async () =>
        mergeParent
          ? ((await readRenames(`${commit.id} ${mergeParent}`)) ?? new Map())
          : keptRenames(changeAt(index), readRenames),
      ),
      versionBefore: (path) => `${parent}:${path}`,
      versionAfter: (path) => `${commit.id}:${path}`,
      recall,
      readBefore: (path) => readBlob(`${parent}:${path}`),
      readAfter: (path) => readBlob(`${commit.id}:${path}`),
      listBefore: (folder) => readTree(`${parent}:${folder}`),
      listAfter: (folder) => readTree(`${commit.id}:${folder}`),
    };
  }

  // The log shows no diff for a merge: that would cost half as much again, for a rare case.
  const mergeThatDropped = memoByName(async (path) => {
    const args = ['log', ...PLAIN_DIFF, '--merges', '-m', '--full-history', '--no-renames', '--diff-filter=D'];
    const { stdout } = await git.run([...args, '--name-only', '--format=%H %P', tip, '--', path]);
    const [id = '', ...parents] = stdout.toString().split('\0')[0]?.split(' ') ?? [];
    // By the trees, since a partial clone may lack the file's content.
    const listings = await Promise.all(parents.map((parent) => readTree(`${parent}:${parentOf(path)}`)));
    const parent = parents[listings.findIndex((names) => names.includes(nameOf(path)))];
    const index = parent === undefined ? undefined : log.indexOf(id);
    return index === undefined ? undefined : committedChange(index, parent);
  });

  return {
    gone,
    uncommitted,
    edited,
    changesTo(path) {
      noteTraced(path);
      return changesTo(path);
    },
    arrivalOf(path) {
      const first = changesTo(path).at(-1);
      if (!first) noteTraced(path);
      return first ?? uncommitted;
    },
    lastChanges() {
      noteEveryCommit();
      return lastChanges();
    },
    changeAt: (age) => (age === 0 ? uncommitted : changeAt(age - 1)),
    commits() {
      noteEveryCommit();
      return newestFirst();
    },
    async removalsOf(files) {
      const removals = new Map<string, Change>();
      for (const file of files) {
        const index = log.lastDeletion.get(file) ?? -1;
        if (removed.has(file)) removals.set(file, uncommitted);
        else if (index !== -1) removals.set(file, changeAt(index));
      }
      const [first] = files;
      const merge = removals.size === 0 && first !== undefined ? await mergeThatDropped(first) : undefined;
      return merge ? new Map(files.map((file) => [file, merge])) : removals;
    },
  };
}
