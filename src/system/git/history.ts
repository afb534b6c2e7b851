import type { Change, History, Past } from '../../core/history.ts';
import { lazy, memoByName } from '../../core/memo.ts';
import { childOf } from '../../core/paths.ts';
import { PathIndex } from '../../core/snapshot/path-index.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { CommitLog, parseCommit } from './commit-log.ts';
import { editedFiles } from './edited-files.ts';
import { type Git, PLAIN_DIFF, records } from './git.ts';
import type { Log } from './log-cache.ts';
import { blobReader, treeReader } from './objects.ts';
import { renameReader } from './renames.ts';
import { commitSnapshot } from './stored-snapshot.ts';
import { uncommittedChange } from './uncommitted.ts';

export interface Ancestry {
  git: Git;
  /** The commit that the snapshot shows, or starts from. */
  tip: string;
  log: Promise<Log>;
  /** The commit since which only what is new counts. */
  base?: string | undefined;
}

/** The past of a snapshot, which may differ from its tip commit. */
export function gitHistory(ancestry: Ancestry, snapshot: Snapshot): History {
  const committed = ancestry.git.run(['ls-tree', '-r', '-z', '--full-tree', ancestry.tip]);
  return {
    gap: async () => (await ancestry.log).gap,
    past: lazy(async () => {
      const log = new CommitLog((await ancestry.log).bytes);
      return pastOf(ancestry, log, snapshot, new Map(records((await committed).stdout).map(pathAndId)));
    }),
    mainline: lazy(async () => {
      const format = ['-z', '--format=%H %ct %s', '--encoding=UTF-8', '--no-notes'];
      const { stdout } = await ancestry.git.run(['log', '--first-parent', ...format, ancestry.tip, '--']);
      return records(stdout).map(parseCommit);
    }),
    snapshotAt: ({ id }) => commitSnapshot(ancestry.git, id),
    otherRefs: lazy(async () => {
      const { stdout } = await ancestry.git.run(['for-each-ref', '--format=%(HEAD)%(refname)']);
      const refs = [...stdout.toString().matchAll(/^(.)refs\/(?:heads|tags|remotes\/[^/\n]+)\/(.+)/gm)];
      const current = refs.find(([, mark]) => mark === '*')?.[2];
      return new Set(refs.flatMap(([, , name = '']) => (name === current || name === 'HEAD' ? [] : name)));
    }),
    async wasExecutable(path) {
      const args = ['log', ...PLAIN_DIFF, '--follow', '--raw', '--format=', ancestry.tip, '--', path];
      return records((await ancestry.git.run(args)).stdout).some((record) => /^\n?:\d+ 100755 /.test(record));
    },
  };
}

/** From a record of `ls-tree`. */
function pathAndId(record: string): [string, string] {
  const tab = record.indexOf('\t');
  return [record.slice(tab + 1), record.slice(record.lastIndexOf(' ', tab) + 1, tab)];
}

export function noHistory(reason: string): History {
  const uncommitted: Change = {
    commit: undefined,
    age: 0,
    added: () => [],
    removed: () => [],
    touched: () => [],
    filesBefore: async () => [],
    renames: async () => new Map(),
    readBefore: async () => undefined,
    readAfter: async () => undefined,
    listBefore: async () => [],
    listAfter: async () => [],
  };
  const past: Past = {
    gone: new PathIndex([]),
    removalsOf: async () => new Map(),
    changesTo: () => [],
    lastChanges: () => new Map(),
    changeAt: () => uncommitted,
    commits: () => [],
    uncommitted,
    edited: async () => [],
    sinceBase: async () => [],
  };
  return {
    absence: reason,
    gap: async () => reason,
    past: async () => past,
    mainline: async () => [],
    snapshotAt: () => Promise.reject(new Error(reason)),
    otherRefs: async () => new Set(),
    wasExecutable: async () => false,
  };
}

function pastOf({ git, tip, base }: Ancestry, log: CommitLog, snapshot: Snapshot, ids: Map<string, string>): Past {
  const committed = new Set(ids.keys());
  const readBlob = blobReader(git);
  const readTree = treeReader(git);
  const readRenames = renameReader(git);
  const isGone = (path: string): boolean => !snapshot.paths.hasFile(path);
  const removed = [...committed].filter(isGone);
  const added = snapshot.paths.files.filter((path) => !committed.has(path));
  const uncommitted = uncommittedChange(snapshot, git, tip, { committed, removed, added });

  const changes = new Map<number, Change>();
  const changeAt = (index: number): Change => {
    const change = changes.get(index) ?? committedChange(index);
    changes.set(index, change);
    return change;
  };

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
      async renames() {
        if (mergeParent === undefined && addedFiles().length === 0) return new Map();
        return (await readRenames(mergeParent ? `${commit.id} ${mergeParent}` : commit.id)) ?? new Map();
      },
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
    const versions = await Promise.all(parents.map((parent) => readBlob(`${parent}:${path}`)));
    const parent = parents[versions.findIndex(Boolean)];
    const index = parent === undefined ? undefined : log.indexOf(id);
    return index === undefined ? undefined : committedChange(index, parent);
  });

  return {
    gone: new PathIndex([...removed, ...[...log.lastDeletion.keys()].filter(isGone)]),
    uncommitted,
    edited: async (paths) => editedFiles(ids, snapshot, paths),
    async sinceBase() {
      if (base === undefined || base === tip) return [];
      const since = new Set(records((await git.run(['log', '-z', '--format=%H', `${base}..${tip}`, '--'])).stdout));
      const found: Change[] = [];
      for (let index = 0; index < log.length && found.length < since.size; index++)
        if (since.has(log.commit(index).id)) found.push(changeAt(index));
      return found;
    },
    changesTo: memoByName((path) => log.touching(path).map(changeAt)),
    lastChanges: lazy(() => log.lastChanges()),
    changeAt: (age) => (age === 0 ? uncommitted : changeAt(age - 1)),
    *commits() {
      for (let index = 0; index < log.length; index++) yield changeAt(index);
    },
    async removalsOf(files) {
      const removals = new Map<string, Change>();
      for (const file of files) {
        const index = log.lastDeletion.get(file) ?? -1;
        if (committed.has(file)) removals.set(file, uncommitted);
        else if (index !== -1) removals.set(file, changeAt(index));
      }
      const [first] = files;
      const merge = removals.size === 0 && first !== undefined ? await mergeThatDropped(first) : undefined;
      return merge ? new Map(files.map((file) => [file, merge])) : removals;
    },
  };
}
