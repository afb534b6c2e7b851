import type { CheckContext } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { lazy, memoByName } from '../../core/memo.ts';
import { childOf, foldersUpFrom, joinPath, nameOf, parentOf } from '../../core/paths.ts';
import { locate } from '../../core/snapshot/locate.ts';
import { literal } from '../../core/text/pattern.ts';
import { isForeign } from '../../documents/provenance.ts';
import { Reader } from '../../documents/reader.ts';
import { entriesOf, valueAt } from '../../formats/data.ts';
import { readTasks } from '../../formats/tasks/read-tasks.ts';
import { MANIFEST_NAMES, namePattern, type Runner, type TaskFile } from '../../formats/tasks/task-file.ts';

/** A manifest with all that it includes. */
export interface Manifest extends Omit<TaskFile, 'includes'> {
  path: string;
  /** It and its includes, each with the prefix of its tasks' names. */
  files: { path: string; prefix: string }[];
}

const MOST_INCLUDES = 100;

export function blankManifest(path: string): Manifest {
  return { path, files: [{ path, prefix: '' }], tasks: new Map(), patterns: [], open: false };
}

export function offers(manifest: Manifest, name: string): boolean {
  return manifest.tasks.has(name) || manifest.patterns.some((pattern) => pattern.test(name));
}

/** The project's `package.json` files, makefiles, justfiles and Taskfiles, read as they are asked for. */
export class Manifests {
  readonly reader: Reader;
  private readonly context: CheckContext;
  /** For manifests that no command names: it is not our business if one of those is broken. */
  private readonly quietReader: Reader;
  private readonly loaded = new Map<string, Promise<Manifest>>();

  constructor(context: CheckContext) {
    this.context = context;
    this.reader = new Reader(context);
    this.quietReader = new Reader(context);
  }

  /** The manifest that a runner finds from a folder. Make alone does not look further up. */
  nearest(runner: Runner, folder: string): string | undefined {
    for (const current of runner === 'make' ? [folder] : foldersUpFrom(folder)) {
      const path = this.inFolder(runner, current);
      if (path !== undefined) return path;
    }
    return undefined;
  }

  all(runner: Runner): string[] {
    return MANIFEST_NAMES[runner]
      .flatMap((name) => this.context.snapshot.paths.named(name))
      .filter((path) => !isForeign(path));
  }

  load(runner: Runner, path: string, quietly = false): Promise<Manifest> {
    const key = `${runner} ${quietly} ${path}`;
    const manifest = this.loaded.get(key) ?? this.read(runner, path, quietly ? this.quietReader : this.reader);
    this.loaded.set(key, manifest);
    return manifest;
  }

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
      this.all('package').map(async (path) => {
        const data = await this.quietReader.data(path);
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
    return MANIFEST_NAMES[runner]
      .map((name) => childOf(folder, name))
      .find((path) => locate(this.context.snapshot, path));
  }

  private async read(runner: Runner, path: string, reader: Reader): Promise<Manifest> {
    const manifest = blankManifest(path);
    for (const { path: current, prefix } of manifest.files) {
      const found = await reader.parse(current, (file) => readTasks(runner, file));
      manifest.open ||= !found || found.open || manifest.files.length > MOST_INCLUDES;
      if (!found || manifest.files.length > MOST_INCLUDES) continue;
      for (const [name, body] of found.tasks) manifest.tasks.set(prefix + name, body);
      manifest.patterns.push(
        ...found.patterns.map(({ source }) => new RegExp(`^${literal(prefix)}${source.slice(1)}`)),
      );
      for (const { path: written, namespace } of found.includes) {
        const included = this.resolveInclude(runner, unique([parentOf(current), parentOf(path)]), written);
        const inner = namespace === undefined ? prefix : `${prefix}${namespace}${runner === 'just' ? '::' : ':'}`;
        // Settings such as `.env` and dependency lists hold no tasks.
        if (included === undefined) manifest.open ||= namespace === undefined && !/\.(?:env|d)\b/.test(written);
        else if (!manifest.files.some((file) => file.path === included && file.prefix === inner))
          manifest.files.push({ path: included, prefix: inner });
      }
    }
    return manifest;
  }

  private resolveInclude(runner: Runner, folders: string[], written: string): string | undefined {
    for (const folder of folders) {
      const path = joinPath(folder, written);
      const found = path === undefined ? undefined : locate(this.context.snapshot, path);
      if (found) return found.kind === 'folder' ? this.inFolder(runner, found.path) : found.path;
    }
    return undefined;
  }
}
