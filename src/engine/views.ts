// The files that a command looks at, and their history: the working tree, the index or a commit, and a change's base.

import { type ByContent, keepNothing } from '../core/by-content/by-content.ts';
import { Cache } from '../core/cache.ts';
import { UserError } from '../core/errors.ts';
import type { History } from '../core/history.ts';
import type { Snapshot } from '../core/snapshot/snapshot.ts';
import { type Unsaved, withUnsaved } from '../core/snapshot/unsaved.ts';
import { walkWorkingTree, workingTree } from '../core/snapshot/working-tree.ts';
import { StateStore } from '../core/state.ts';
import { INSTRUCTION_FILES } from '../formats/hosts/agent-files.ts';
import { gitHistory } from '../system/git/history.ts';
import { readLog } from '../system/git/log-cache.ts';
import { noHistory } from '../system/git/no-history.ts';
import { isWholeClone, mergeBase, type Repository, resolveCommit } from '../system/git/repository.ts';
import { givenIndex } from '../system/git/settings.ts';
import { commitSnapshot, type Edits, stagedSnapshot } from '../system/git/stored-snapshot.ts';
import { listWorkingFiles } from '../system/git/working-files.ts';

export interface ViewOptions {
  since?: string;
  at?: string;
  staged?: boolean;
  /** Only what the difference from this state caused counts. `since` and `staged` each work one out. */
  base?: Base;
  /** What an editor holds and has not saved. It takes the place of those files of the working tree. */
  unsaved?: Unsaved;
  /** Work to do while git lists the files and reads the log. */
  meanwhile?: () => Promise<unknown>;
  env?: NodeJS.ProcessEnv;
}

/** A state of the project that a change starts from. */
export interface Base {
  /** Undefined before the first commit. */
  commit: string | undefined;
  edits?: Edits;
  /** If they are known, the only paths at which the working tree can differ from it. */
  differing?: string[];
}

/** Files, and how they came to be. */
export interface View {
  snapshot: Snapshot;
  history: History;
}

interface Views {
  current: View;
  base?: View;
  /** The instruction files that git ignores. */
  ignored?: string[] | undefined;
  /** The other parent of a staged merge. */
  merging?: string | undefined;
}

export function plainFolder(root: string, reason: string, { at, since, staged, unsaved }: ViewOptions): Views {
  const flag = at !== undefined ? '--at' : since !== undefined ? '--since' : staged ? '--staged' : undefined;
  if (flag) {
    throw new UserError(`${flag} needs git history, but ${reason}.`, {
      code: 'no-repository',
      hint: `Run it in a clone (in CI, with \`fetch-depth: 0\`), or leave out ${flag}.`,
    });
  }
  return { current: { snapshot: withUnsaved(walkWorkingTree(root), unsaved), history: noHistory(reason) } };
}

export async function inRepository(repository: Repository, options: ViewOptions, byContent: ByContent): Promise<Views> {
  const { git, head, bare } = repository;
  const { at, since, staged, env = process.env } = options;
  if (bare && at === undefined) {
    throw new UserError(`${git.folder} is a bare repository, which has no working tree.`, {
      code: 'bare-repository',
      hint: 'Check one of its commits: `harness-gc check --at HEAD`.',
    });
  }
  const tip = at === undefined ? head : await resolveCommit(repository, at);
  const isGate = !options.base && at === undefined && (staged || since !== undefined);
  const merging = isGate ? await git.idOf('MERGE_HEAD') : undefined;
  const parents = [tip, merging].filter((id) => id !== undefined);
  const start = since === undefined ? head : await mergeBase(repository, since, parents);
  const base: Base | undefined = options.base ?? (staged || since !== undefined ? { commit: start } : undefined);
  // Whatever was committed since the base is part of one change, so a branch is judged just as the index is.
  const last = base ? base.commit : tip;
  // The log takes longest, so it starts first.
  const ancestry =
    last === undefined
      ? undefined
      : {
          git,
          tip: last,
          head: tip,
          differing: base?.differing,
          recall: isWholeClone(repository) ? byContent.recallAsync : keepNothing,
          byContent,
          log: readLog(repository, last, new Cache(StateStore.open(env))),
        };
  const historyOf = (files: Snapshot, start?: Snapshot): History =>
    ancestry ? gitHistory(ancestry, files, start) : noHistory('this repository has no commit yet');

  const index = givenIndex(git.folder, env);
  const [listing] = await Promise.all([
    at === undefined && !staged ? listWorkingFiles(git, INSTRUCTION_FILES) : undefined,
    options.meanwhile?.(),
  ]);
  const snapshot =
    at !== undefined && tip !== undefined
      ? await commitSnapshot(git, tip)
      : listing
        ? withUnsaved(workingTree(git.folder, listing), options.unsaved)
        : await stagedSnapshot(git, index);
  const before = base && (await commitSnapshot(git, base.commit, base.edits));
  return {
    current: { snapshot, history: historyOf(snapshot, before) },
    base: before && { snapshot: before, history: historyOf(before) },
    ignored: listing?.ignored,
    merging: since === undefined ? merging : undefined,
  };
}
