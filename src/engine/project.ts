import { resolve } from 'node:path';
import { Cache } from '../core/cache.ts';
import type { CheckContext } from '../core/check.ts';
import { UserError } from '../core/errors.ts';
import type { Commit } from '../core/finding.ts';
import type { History } from '../core/history.ts';
import { unfinishedNotes } from '../core/journal/unfinished.ts';
import { CachedValues } from '../core/kept-values.ts';
import { lazy } from '../core/memo.ts';
import { HOME } from '../core/paths.ts';
import type { Roots } from '../core/plan/plan.ts';
import { loadPolicy } from '../core/policy/load.ts';
import { noteUnrepeatable } from '../core/recording.ts';
import { withHome } from '../core/snapshot/home.ts';
import { locate } from '../core/snapshot/locate.ts';
import type { Snapshot } from '../core/snapshot/snapshot.ts';
import { type Unsaved, withUnsaved } from '../core/snapshot/unsaved.ts';
import { walkWorkingTree, workingTree } from '../core/snapshot/working-tree.ts';
import { StateStore } from '../core/state.ts';
import type { Personal } from '../core/usage.ts';
import { INSTRUCTION_FILES } from '../formats/hosts/agent-files.ts';
import { gitHistory, noHistory } from '../system/git/history.ts';
import { readLog } from '../system/git/log-cache.ts';
import { mergeBase, type Repository, resolveCommit } from '../system/git/repository.ts';
import { commitSnapshot, type Edits, stagedSnapshot } from '../system/git/stored-snapshot.ts';
import { listWorkingFiles } from '../system/git/working-files.ts';
import { thisMachine } from '../system/machine.ts';
import { checkIds, extensions } from './extensions.ts';
import { type OutsideOptions, outsideWorld } from './outside.ts';
import { findRoot } from './root.ts';
import { listUserFiles, userRoots } from './user-files.ts';

export interface ProjectOptions extends OutsideOptions {
  cwd: string;
  paths?: string[];
  docs?: boolean;
  user?: boolean;
  since?: string;
  at?: string;
  staged?: boolean;
  /** Only what the difference from this state caused counts. `since` and `staged` each work one out. */
  base?: Base;
  /** Instructions that git ignores are checked too, since the findings stay with the user. */
  withIgnored?: boolean;
  /** What an editor holds and has not saved. It takes the place of those files of the working tree. */
  unsaved?: Unsaved;
  /** Wraps the snapshot, to see what is read. */
  watch?: (snapshot: Snapshot) => Snapshot;
  /** Work to do while git lists the files and reads the log. */
  meanwhile?: () => Promise<unknown>;
  now?: Date;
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
interface View {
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

export interface Project {
  root: string;
  /** Empty without `--user`. */
  userRoots: Roots;
  context: CheckContext;
  isWorkingTree: boolean;
  unsaved?: Unsaved | undefined;
  /** For a staged merge: the same files, as a change from its other parent. */
  fromOtherParent?: (() => Promise<Project>) | undefined;
  /** The project at one of its earlier commits, under today's policy. Going from older to newer costs least. */
  at(commit: Commit): Promise<CheckContext>;
}

/** Files that a crash left half written would give half a plan, so whoever writes calls this first. Returns notes. */
export async function recoverProject({
  cwd,
  paths,
  env,
}: Pick<ProjectOptions, 'cwd' | 'paths' | 'env'>): Promise<string[]> {
  // The interrupted run may have moved what the paths name.
  const { root } = await findRoot(cwd, paths, env, false);
  return (await (await import('./apply.ts')).recoverRuns({ root, env })).notes;
}

export async function openToWrite(options: ProjectOptions): Promise<{ project: Project; notes: string[] }> {
  const notes = await recoverProject(options);
  return { project: await openProject(options), notes };
}

export async function openToRead(options: ProjectOptions): Promise<{ project: Project; notes: string[] }> {
  const project = await openProject(options);
  return { project, notes: unfinishedNotes(project.root, options.env) };
}

export async function openProject(options: ProjectOptions): Promise<Project> {
  const { cwd, at, staged, env } = options;
  const { root, paths, repository } = await findRoot(cwd, options.paths, env, at === undefined);
  const views =
    typeof repository === 'string' ? plainFolder(root, repository, options) : await inRepository(repository, options);
  const absent = paths.find((path) => !locate(views.current.snapshot, path));
  if (absent !== undefined) {
    throw new UserError(`${absent} is not in ${at ?? (staged ? 'the index' : root)}.`, {
      code: 'no-such-path',
      hint: 'Check its spelling and letter case, or leave it out to check the whole project.',
    });
  }
  const roots = options.user ? userRoots(env) : {};
  const { watch = (snapshot: Snapshot): Snapshot => snapshot } = options;
  const mounted = ({ snapshot, history }: View): View => ({
    snapshot: watch(options.user ? withHome(snapshot, roots) : snapshot),
    history,
  });
  const current = mounted(views.current);
  const policy = await loadPolicy(current.snapshot, checkIds, Object.hasOwn(roots, HOME));
  const isWorkingTree = at === undefined && !staged;
  const shared = {
    policy,
    ...outsideWorld(root, isWorkingTree ? current.snapshot : undefined, policy, options),
    machine: thisMachine(root, env ?? process.env),
    kept: new CachedValues(new Cache(StateStore.open(env)), root),
    personal: options.user ? lazy(() => openPersonal(root, env)) : undefined,
    ignored: { instructions: views.ignored ?? [], areChecked: options.withIgnored === true && !views.base },
    userFiles: listUserFiles(roots, root, env),
    scope: { paths, docs: options.docs === true, named: options.only ?? [] },
    now: options.now ?? new Date(),
  };
  return {
    root,
    userRoots: roots,
    context: { ...current, ...shared, base: views.base && { ...mounted(views.base), ...shared } },
    isWorkingTree,
    unsaved: options.unsaved,
    fromOtherParent:
      views.merging === undefined ? undefined : () => openProject({ ...options, base: { commit: views.merging } }),
    async at({ id, time }) {
      if (typeof repository === 'string') throw new Error(repository);
      const then = await inRepository(repository, { cwd, env, at: id });
      return { ...mounted(then.current), ...shared, now: new Date(time * 1000) };
    },
  };
}

function openPersonal(root: string, env: NodeJS.ProcessEnv = process.env): Promise<Personal> {
  // Transcripts change all the time.
  noteUnrepeatable();
  return extensions().personal(root, env);
}

function plainFolder(root: string, reason: string, { at, since, staged, unsaved }: ProjectOptions): Views {
  const flag = at !== undefined ? '--at' : since !== undefined ? '--since' : staged ? '--staged' : undefined;
  if (flag) {
    throw new UserError(`${flag} needs git history, but ${reason}.`, {
      code: 'no-repository',
      hint: `Run it in a clone (in CI, with \`fetch-depth: 0\`), or leave out ${flag}.`,
    });
  }
  return { current: { snapshot: withUnsaved(walkWorkingTree(root), unsaved), history: noHistory(reason) } };
}

async function inRepository(repository: Repository, options: ProjectOptions): Promise<Views> {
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
          log: readLog(repository, last, new Cache(StateStore.open(env))),
        };
  const historyOf = (files: Snapshot, start?: Snapshot): History =>
    ancestry ? gitHistory(ancestry, files, start) : noHistory('this repository has no commit yet');

  const indexFile = env.GIT_INDEX_FILE && resolve(git.folder, env.GIT_INDEX_FILE);
  const [listing] = await Promise.all([
    at === undefined && !staged ? listWorkingFiles(git, INSTRUCTION_FILES) : undefined,
    options.meanwhile?.(),
  ]);
  const snapshot =
    at !== undefined && tip !== undefined
      ? await commitSnapshot(git, tip)
      : listing
        ? withUnsaved(workingTree(git.folder, listing), options.unsaved)
        : await stagedSnapshot(git, indexFile);
  const before = base && (await commitSnapshot(git, base.commit, base.edits));
  return {
    current: { snapshot, history: historyOf(snapshot, before) },
    base: before && { snapshot: before, history: historyOf(before) },
    ignored: listing?.ignored,
    merging: since === undefined ? merging : undefined,
  };
}
