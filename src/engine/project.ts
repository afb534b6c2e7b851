import type { ByContent } from '../core/by-content/by-content.ts';
import { ContentCache } from '../core/by-content/content-cache.ts';
import { Cache } from '../core/cache.ts';
import type { CheckContext } from '../core/check.ts';
import { UserError } from '../core/errors.ts';
import type { Commit } from '../core/finding.ts';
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
import type { Unsaved } from '../core/snapshot/unsaved.ts';
import { StateStore } from '../core/state.ts';
import type { Personal } from '../core/usage.ts';
import { isWholeClone, type Repository } from '../system/git/repository.ts';
import { thisMachine } from '../system/machine.ts';
import { checkIds, extensions } from './extensions.ts';
import { type OutsideOptions, outsideWorld } from './outside.ts';
import { findRoot } from './root.ts';
import { listUserFiles, userRoots } from './user-files.ts';
import { inRepository, plainFolder, type View, type ViewOptions } from './views.ts';

export interface ProjectOptions extends OutsideOptions, ViewOptions {
  cwd: string;
  paths?: string[];
  docs?: boolean;
  user?: boolean;
  /** Instructions that git ignores are checked too, since the findings stay with the user. */
  withIgnored?: boolean;
  /** Wraps the snapshot, to see what is read. */
  watch?: (snapshot: Snapshot) => Snapshot;
  now?: Date;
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
  const cache = new Cache(StateStore.open(env));
  const byContent = contentCacheOf(cache, root, repository);
  const views =
    typeof repository === 'string'
      ? plainFolder(root, repository, options)
      : await inRepository(repository, options, byContent);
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
    kept: new CachedValues(cache, root),
    byContent,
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
      const then = await inRepository(repository, { env, at: id }, byContent);
      return { ...mounted(then.current), ...shared, now: new Date(time * 1000) };
    },
  };
}

/** Worktrees share one. A partial clone does not share that of a whole one in the same place, as jobs in CI would. */
function contentCacheOf(cache: Cache, root: string, repository: Repository | string): ByContent {
  if (typeof repository === 'string') return new ContentCache(new CachedValues(cache, root, 'content'), () => true);
  const kept = new CachedValues(cache, `${isWholeClone(repository)} ${repository.commonFolder}`, 'content');
  return new ContentCache(kept, () => !repository.git.hasBrokenOff);
}

function openPersonal(root: string, env: NodeJS.ProcessEnv = process.env): Promise<Personal> {
  // Transcripts change all the time.
  noteUnrepeatable();
  return extensions().personal(root, env);
}
