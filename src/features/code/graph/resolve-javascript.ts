import type { Files } from '../../../core/check.ts';
import { groupBy, sole } from '../../../core/collections.ts';
import { memo, memoByName } from '../../../core/memo.ts';
import { childOf, foldersUpFrom, isInside, joinPath, parentOf } from '../../../core/paths.ts';
import type { PathIndex } from '../../../core/snapshot/path-index.ts';
import type { Reader } from '../../../documents/reader.ts';
import { valueAt } from '../../../formats/data.ts';
import type { Import } from '../format/module.ts';
import { type NpmPackage, npmPackagesOf, placesOfTarget } from './npm-packages.ts';
import { mappedBy } from './patterns.ts';
import { isWritten } from './sources.ts';
import { aliasesOf } from './tsconfigs.ts';

const ENDINGS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.d.ts', '.vue', '.json'];
const SOURCE_OF: Record<string, string[]> = {
  js: ['ts', 'tsx', 'jsx', 'd.ts'],
  jsx: ['tsx'],
  mjs: ['mts', 'd.mts'],
  cjs: ['cts', 'd.cts'],
};
/** What bundlers and frameworks provide without a `tsconfig.json` in the repository. */
const CUSTOMARY: [string, string[]][] = [
  ['@/*', ['src/*', '*']],
  ['~/*', ['src/*', 'app/*', '*']],
  ['$lib', ['src/lib']],
  ['$lib/*', ['src/lib/*']],
];

/** The file that a path means, once extensions and `index` are tried. */
export const fileFinder = memo((paths: PathIndex) =>
  memoByName((path): string | undefined => {
    const [, stem, extension = ''] = /^(.*\.)([cm]?js|jsx)$/.exec(path) ?? [];
    const exists = (one: string): boolean => paths.hasFile(one);
    return (
      [path, ...(SOURCE_OF[extension] ?? []).map((other) => stem + other)].find(exists) ??
      ENDINGS.map((ending) => path + ending).find(exists) ??
      ENDINGS.map((ending) => childOf(path, `index${ending}`)).find(exists)
    );
  }),
);

export async function javaScriptResolver(
  files: Files,
  reader: Reader,
): Promise<(from: string, one: Import) => string[]> {
  const packages = await npmPackagesOf(files);
  // Read again, so that a manifest that cannot be understood joins the problems of the graph.
  await Promise.all(packages.map(({ folder }) => reader.data(childOf(folder, 'package.json'))));
  const aliases = await aliasesOf(files, reader, packages);
  const fileAt = fileFinder(files.snapshot.paths);
  const firstFile = (places: (string | undefined)[]): string | undefined =>
    places.map((place) => (place === undefined ? undefined : fileAt(place))).find(Boolean);
  const byFolder = new Map(packages.map((one) => [one.folder, one]));
  const byName = groupBy(packages, ({ name }) => name);
  const hasWorkspaces =
    packages.some(({ manifest }) => valueAt(manifest, 'workspaces')) ||
    ['pnpm-workspace.yaml', 'lerna.json', 'rush.json'].some((name) => files.snapshot.paths.named(name).length > 0);
  const ownersOf = memoByName((folder) => foldersUpFrom(folder).flatMap((one) => byFolder.get(one) ?? []));

  const entryOf = (owner: NpmPackage, subpath: string): string | undefined => {
    const plain = subpath === '.' ? [...owner.mains, 'index', 'src/index'] : [subpath, `src/${subpath}`];
    return firstFile(
      [...mappedBy(owner.exports, subpath), ...plain].flatMap((target) => placesOfTarget(owner, target)),
    );
  };
  const inWorkspace = (folder: string, specifier: string): string | undefined => {
    const name = /^(?:@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '';
    const named = byName.get(name) ?? [];
    const owner =
      named.find((one) => isInside(folder, one.folder)) ??
      sole(named.filter((one) => isWritten(childOf(one.folder, 'a'))));
    // A package may be named like the library that it wraps, or depend on the published release of its neighbour.
    const [user] = ownersOf(folder);
    const isNamesake =
      (user === owner || !hasWorkspaces) && /^[\d^~>]|^latest|^git|^https?:/.test(String(user?.needs.get(name)));
    const isDeclared =
      /[@-]/.test(name) ||
      ownersOf(folder).some((one) => one.needs.has(name) || (one === owner && one.exports.length > 0));
    return owner && isDeclared && !isNamesake ? entryOf(owner, `.${specifier.slice(name.length)}`) : undefined;
  };

  const resolverIn = memoByName((folder) => {
    const configs = foldersUpFrom(folder).flatMap((one) => aliases.get(one) ?? []);
    const nearest =
      foldersUpFrom(folder)
        .map((one) => aliases.get(one))
        .find(Boolean) ?? [];
    const [owner] = ownersOf(folder);
    return memoByName((specifier): string | undefined => {
      if (/^\.\.?(?:\/|$)/.test(specifier)) {
        const path = joinPath(folder, specifier);
        if (path === undefined) return undefined;
        const isFolder = /(?:^|\/)\.{0,2}$/.test(specifier);
        const inner = byFolder.get(path);
        return fileAt(isFolder ? childOf(path, 'index') : path) ?? (inner && entryOf(inner, '.'));
      }
      const ofOwner = (map: [string, string[]][]): string | undefined =>
        owner && firstFile(mappedBy(map, specifier).flatMap((target) => placesOfTarget(owner, target)));
      return (
        firstFile(nearest.flatMap(({ paths }) => mappedBy(paths, specifier))) ??
        firstFile(
          nearest.map(({ baseUrl }) =>
            baseUrl === undefined || owner?.needs.has(specifier) ? undefined : joinPath(baseUrl, specifier),
          ),
        ) ??
        ofOwner(owner?.imports ?? []) ??
        inWorkspace(folder, specifier) ??
        (configs.some(({ paths }) => mappedBy(paths, specifier).length > 0) ? undefined : ofOwner(CUSTOMARY))
      );
    });
  });
  return (from, { specifier }) => {
    const target = resolverIn(parentOf(from))(specifier.replace(/\?.*/, ''));
    return target === undefined ? [] : [target];
  };
}
