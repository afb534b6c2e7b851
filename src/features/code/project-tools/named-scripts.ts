import type { Files } from '../../../core/check.ts';
import { childOf, joinPath, nameOf, parentOf } from '../../../core/paths.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { Reader } from '../../../documents/reader.ts';
import { stringsOf, valueAt } from '../../../formats/data.ts';
import { fileFinder } from '../graph/resolve-javascript.ts';

const RELATIVE = /(?<![\w./])(\.\.?\/[^\s"'`,\]\\]+)/g;
/** After `__dirname`, or as the value of an option that names a configuration. */
const BARE = /(?:dirname(?:\}\/|\s*[,+]\s*["'`]\/?)|fileName\W{2,5}|\s(?:-c|--config)[ =])([\w.][^\s"'`,\]\\]*)/g;
const LOADABLE = /\.(?:[cm]?[jt]sx?|grit|json[5c]?|ya?ml|toml)$/;
/** They name sources to read, not scripts to run. */
const LISTS_SOURCES = /^(?:\.?knip|[jt]sconfig[\w.-]*)\.jsonc?$/;
const ENDINGS = ['', '.js', '.cjs', '.json', '/index.js'];

/** The files of the project that a tool's settings may load, also those that git ignores. */
export async function scriptsNamedIn(files: Files, folder: string, text: string): Promise<string[]> {
  const written = [...text.matchAll(RELATIVE), ...text.matchAll(BARE)].map(([, path = '']) => path);
  const found = written.map(async (one) => {
    const path = joinPath(folder, one);
    if (path === undefined) return [];
    const manifest = childOf(path, 'package.json');
    const mains = locate(files.snapshot, manifest)
      ? stringsOf(valueAt(await new Reader(files).data(manifest), 'main'))
      : [];
    return [path, ...mains.flatMap((main) => joinPath(path, main) ?? [])].flatMap(
      (place) => fileAt(files, place) ?? [],
    );
  });
  // A manifest changes for many reasons, and what it says to a tool is recorded apart.
  return (await Promise.all(found)).flat().filter((path) => LOADABLE.test(path) && nameOf(path) !== 'package.json');
}

function fileAt({ snapshot }: Files, path: string): string | undefined {
  return (
    ENDINGS.map((ending) => path + ending).find((one) => locate(snapshot, one)?.kind === 'file') ??
    fileFinder(snapshot.paths)(path)
  );
}

/** A configuration can load a plugin or another script of the project, and that one a third. */
export async function withNamedScripts(files: Files, start: string[]): Promise<string[]> {
  const scripts = new Set(start);
  for (const path of scripts) {
    if (LISTS_SOURCES.test(nameOf(path))) continue;
    const text = (await new Reader(files).text(path))?.text ?? '';
    for (const folder of new Set([path, locate(files.snapshot, path)?.path ?? path].map(parentOf)))
      for (const named of await scriptsNamedIn(files, folder, text)) if (!isInstalled(named)) scripts.add(named);
  }
  return [...scripts].sort();
}

function isInstalled(path: string): boolean {
  return /(?:^|\/)node_modules\//.test(path);
}
