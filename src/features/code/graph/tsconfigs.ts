import type { Files } from '../../../core/check.ts';
import { childOf, isInside, joinPath, parentOf } from '../../../core/paths.ts';
import type { Reader } from '../../../documents/reader.ts';
import { entriesOf, stringsOf, valueAt } from '../../../formats/data.ts';
import type { NpmPackage } from './npm-packages.ts';

/** All relative to the root. */
export interface Aliases {
  baseUrl: string | undefined;
  paths: [string, string[]][];
}

interface Inherited {
  baseUrl?: string | undefined;
  paths?: { folder: string; value: unknown };
}

const MOST_EXTENDED = 20;

/** By folder. A config that only refers to others takes their aliases. */
export async function aliasesOf(
  { snapshot }: Files,
  reader: Reader,
  packages: NpmPackage[],
): Promise<Map<string, Aliases[]>> {
  const find = (folder: string, written: string): string | undefined => {
    const owner = packages.find(({ name }) => name !== undefined && isInside(written, name));
    const path = owner ? joinPath(owner.folder, `.${written.slice(owner.name?.length)}`) : joinPath(folder, written);
    return path === undefined
      ? undefined
      : [path, `${path}.json`, childOf(path, 'tsconfig.json')].find((one) => snapshot.paths.hasFile(one));
  };
  const inherit = async (path: string, seen: Set<string>): Promise<Inherited> => {
    if (seen.has(path) || seen.size > MOST_EXTENDED) return {};
    seen.add(path);
    const [folder, config] = [parentOf(path), await reader.data(path)];
    const result: Inherited = {};
    for (const base of stringsOf(valueAt(config, 'extends')).flatMap((written) => find(folder, written) ?? []))
      Object.assign(result, await inherit(base, seen));
    const [baseUrl] = stringsOf(valueAt(config, 'compilerOptions', 'baseUrl'));
    const value = valueAt(config, 'compilerOptions', 'paths');
    return {
      ...result,
      ...(baseUrl !== undefined && { baseUrl: joinPath(folder, baseUrl) }),
      ...(value !== undefined && { paths: { folder, value } }),
    };
  };
  const read = async (path: string): Promise<Aliases> => {
    const { baseUrl, paths } = await inherit(path, new Set());
    const place = (target: string): string | undefined =>
      /^\$\{configDir\}/.test(target)
        ? joinPath(parentOf(path), `.${target.slice(12)}`)
        : joinPath(baseUrl ?? paths?.folder ?? '', target);
    return {
      baseUrl,
      paths: entriesOf(paths?.value).map(([key, targets]) => [
        key,
        stringsOf(targets).flatMap((target) => place(target) ?? []),
      ]),
    };
  };

  const configs = ['jsconfig.json', 'tsconfig.base.json', 'tsconfig.json'].flatMap((name) =>
    snapshot.paths.named(name),
  );
  const entries = configs.map(async (path): Promise<[string, Aliases[]]> => {
    const references = [valueAt(await reader.data(path), 'references')]
      .flat()
      .flatMap((one) => stringsOf(valueAt(one, 'path')));
    const beside = references
      .flatMap((written) => find(parentOf(path), written) ?? [])
      .filter((other) => parentOf(other) === parentOf(path));
    return [parentOf(path), await Promise.all([path, ...beside].map(read))];
  });
  return new Map(await Promise.all(entries));
}
