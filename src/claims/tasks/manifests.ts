import type { CheckContext } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { lazy, memo, memoByName } from '../../core/memo.ts';
import { childOf, foldersUpFrom, joinPath, nameOf, parentOf } from '../../core/paths.ts';
import { locate } from '../../core/snapshot/locate.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { literal } from '../../core/text/pattern.ts';
import { isForeign } from '../../documents/provenance.ts';
import { Reader } from '../../documents/reader.ts';
import { entriesOf, valueAt } from '../../formats/data.ts';
import { RUNNERS, type Runner } from '../../formats/tasks/runners.ts';
import { namePattern, type TaskFile, taskFileOf } from '../../formats/tasks/task-file.ts';
import { type Source, tasksOf } from './declared.ts';

/** A manifest with all that it includes. */
export interface Manifest extends Omit<TaskFile, 'includes'> {
  path: string;
  /** It and its includes. */
  files: Source[];
}

const MOST_INCLUDES = 100;

export function offers(manifest: Manifest, name: string): boolean {
  return manifest.tasks.has(name) || manifest.patterns.some((pattern) => pattern.test(name));
}

export function filesOf(runner: Runner, paths: PathIndex): string[] {
  return paths.matching(runner.files).filter((path) => !isForeign(path));
}

export const manifestsOf = memo((context: CheckContext) => new Manifests(context));

/** Today's manifests, read as they are asked for. A broken one is passed over: it matters only if a command names it. */
class Manifests {
  private readonly context: CheckContext;
  private readonly reader: Reader;

  constructor(context: CheckContext) {
    this.context = context;
    this.reader = new Reader(context);
  }

  /** The manifest that a runner finds from a folder. Make alone does not look further up. */
  nearest(runner: Runner, folder: string): string | undefined {
    for (const current of runner === RUNNERS.make ? [folder] : foldersUpFrom(folder)) {
      const path = this.inFolder(runner, current);
      if (path !== undefined) return path;
    }
    return undefined;
  }

  /** The files that can declare a runner's tasks. */
  private readonly all = memo((runner: Runner) => filesOf(runner, this.context.snapshot.paths));

  readonly load = memo((runner: Runner) => memoByName((path) => this.read(runner, path)));

  /** The manifests, in any folder, that have a task. */
  readonly offering = memo((runner: Runner) =>
    memoByName(async (name) => (await this.loadAll(runner)).filter((manifest) => offers(manifest, name))),
  );

  readonly loadAll = memo((runner: Runner) => Promise.all(this.all(runner).map(this.load(runner))));

  /** The `package.json` files that a `--filter` or `--workspace` value selects. */
  readonly inWorkspace = memoByName(async (selector): Promise<string[]> => {
    const wanted = selector.replace(/^\.\.\.\^?|\^?\.\.\.$|^\{|\}$/g, '').replace(/^\.\/|\/$/g, '');
    const pattern = wanted.includes('*') ? namePattern(wanted, /\*+/) : undefined;
    const selected = (await this.packages()).filter(({ path, name }) =>
      [name, name.replace(/^@[^/]+\//, ''), parentOf(path)].some((one) => pattern?.test(one) ?? one === wanted),
    );
    return selected.map(({ path }) => path);
  });

  /** Whether a dependency could bring a binary of this name. */
  async mayProvide(binary: string): Promise<boolean> {
    return (await this.packages()).some(({ dependencies }) =>
      dependencies.some((name) => name.split(/[@/]/).includes(binary)),
    );
  }

  private readonly packages = lazy(() =>
    Promise.all(
      this.all(RUNNERS.package).map(async (path) => {
        const data = await this.reader.data(path);
        const lists = ['dependencies', 'devDependencies', 'bin'].flatMap((key) => entriesOf(valueAt(data, key)));
        return {
          path,
          name: String(valueAt(data, 'name') ?? nameOf(parentOf(path))),
          dependencies: lists.map(([name]) => name),
        };
      }),
    ),
  );

  private inFolder(runner: Runner, folder: string): string | undefined {
    return runner.manifests?.map((name) => childOf(folder, name)).find((path) => locate(this.context.snapshot, path));
  }

  private async read(runner: Runner, path: string): Promise<Manifest> {
    const manifest: Manifest = { ...taskFileOf(), path, files: [{ path, prefix: '' }] };
    for (const { path: current, prefix } of manifest.files) {
      const found = await this.reader.parse(current, tasksOf(runner));
      manifest.open ||= !found || found.open || manifest.files.length > MOST_INCLUDES;
      if (!found || manifest.files.length > MOST_INCLUDES) continue;
      for (const [name, body] of found.tasks) manifest.tasks.set(prefix + name, body);
      manifest.patterns.push(
        ...found.patterns.map(({ source }) => new RegExp(`^${literal(prefix)}${source.slice(1)}`)),
      );
      for (const { path: written, namespace } of found.includes) {
        const included = this.resolveInclude(runner, unique([parentOf(current), parentOf(path)]), written);
        const inner = namespace === undefined ? prefix : `${prefix}${namespace}${runner === RUNNERS.just ? '::' : ':'}`;
        // Settings such as `.env` and dependency lists hold no tasks.
        if (included.length === 0) manifest.open ||= namespace === undefined && !/\.(?:env|d)\b/.test(written);
        for (const one of included) {
          if (!manifest.files.some((file) => file.path === one && file.prefix === inner))
            manifest.files.push({ path: one, prefix: inner });
        }
      }
    }
    return manifest;
  }

  private resolveInclude(runner: Runner, folders: string[], written: string): string[] {
    const { snapshot } = this.context;
    for (const path of folders.flatMap((folder) => joinPath(folder, written) ?? [])) {
      const found = locate(snapshot, path);
      if (found) return [(found.kind === 'folder' ? this.inFolder(runner, found.path) : found.path) ?? []].flat();
      const pattern = path.includes('*') ? namePattern(path, /\*/) : undefined;
      const matches = pattern ? snapshot.paths.children(parentOf(path)).filter((one) => pattern.test(one)) : [];
      if (matches.length > 0) return matches;
    }
    return [];
  }
}
