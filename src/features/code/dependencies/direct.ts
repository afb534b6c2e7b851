import type { Files } from '../../../core/check.ts';
import type { Ecosystem } from '../../../core/network.ts';
import { childOf, foldersUpFrom, nameOf, parentOf } from '../../../core/paths.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import type { Reader } from '../../../documents/reader.ts';
import { entriesOf, stringsOf, valueAt } from '../../../formats/data.ts';
import type { KeyPath } from '../../../formats/data-places.ts';
import { lockedVersions } from '../../../formats/manifests/locks.ts';
import { npmPackagesOf } from '../graph/npm-packages.ts';
import { isWritten } from '../graph/sources.ts';
import { requirementFilesOf, requirementIn } from './requirement-files.ts';

/** A package from a registry that a manifest asks for. */
export interface Dependency {
  ecosystem: Ecosystem;
  /** In the registry. */
  name: string;
  range: string;
  file: TextFile;
  /** Where the manifest names it, and as what. */
  keys: KeyPath;
  written: string;
  /** What the nearest lock file holds of it. */
  locked: string[];
}

type Asked = Pick<Dependency, 'name' | 'range' | 'keys' | 'written'>;

const LOCKS = {
  npm: ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'],
  PyPI: ['uv.lock', 'poetry.lock', 'pdm.lock'],
};

export async function directDependencies(files: Files, reader: Reader): Promise<Dependency[]> {
  const lists = await requirementFilesOf(files);
  const manifests = files.snapshot.paths.files
    .filter((path) => isWritten(path) && /^(?:package\.json|pnpm-workspace\.yaml|pyproject\.toml)$/.test(nameOf(path)))
    .concat(lists)
    .sort();
  const ownInPython = await Promise.all(
    manifests
      .filter((path) => path.endsWith('.toml'))
      .map(async (path) => valueAt(await reader.data(path), 'project', 'name')),
  );
  const own = {
    npm: new Set((await npmPackagesOf(files)).map(({ name }) => name)),
    PyPI: new Set(stringsOf(ownInPython).map(normalized)),
  };
  const found = manifests.map(async (path): Promise<Dependency[]> => {
    const file = await reader.text(path);
    if (!file) return [];
    const ecosystem = /\.(?:json|yaml)$/.test(path) ? 'npm' : 'PyPI';
    const asked = lists.includes(path)
      ? requirementsIn(file.text.split('\n'), [])
      : (ecosystem === 'npm' ? askedOfNpm : askedOfPyPI)(await reader.data(path));
    const lockPath = foldersUpFrom(parentOf(path))
      .flatMap((folder) => LOCKS[ecosystem].map((name) => childOf(folder, name)))
      .find((one) => files.snapshot.paths.hasFile(one));
    const lock = lockPath === undefined || lists.includes(path) ? undefined : await reader.text(lockPath);
    return asked
      .filter(({ name }) => !own[ecosystem].has(name))
      .map((one) => ({ ...one, ecosystem, file, locked: lock ? lockedVersions(lock.text, one.name) : [] }));
  });
  return (await Promise.all(found)).flat();
}

function askedOfNpm(manifest: unknown): Asked[] {
  const catalogs = entriesOf(valueAt(manifest, 'catalogs')).map(([name]) => ['catalogs', name]);
  const sections = [
    ['dependencies'],
    ['devDependencies'],
    ['optionalDependencies'],
    ['catalog'],
    ['workspaces', 'catalog'],
    ...catalogs,
  ];
  return sections.flatMap((section) =>
    entriesOf(valueAt(manifest, ...section)).flatMap(([written, value]) => {
      const [, name = written, range = String(value)] = /^npm:(@?[^@]+)@(.*)/.exec(String(value)) ?? [];
      // Anything else is a workspace, a file, a repository or a tag.
      return /^[\s\d^~<>=*xv]/.test(range) && !/[:/]/.test(range) && /^(?:@[\w.-]+\/)?\w[\w.-]*$/.test(name)
        ? { name, range, written, keys: [...section, written] }
        : [];
    }),
  );
}

function askedOfPyPI(manifest: unknown): Asked[] {
  const groupsAt = (...keys: string[]): string[][] =>
    entriesOf(valueAt(manifest, ...keys)).map(([name]) => [...keys, name]);
  const lists = [
    ['project', 'dependencies'],
    ['tool', 'uv', 'dev-dependencies'],
    ...groupsAt('project', 'optional-dependencies'),
    ...groupsAt('dependency-groups'),
  ];
  const tables = [
    ['tool', 'poetry', 'dependencies'],
    ...groupsAt('tool', 'poetry', 'group').map((keys) => [...keys, 'dependencies']),
  ];
  const elsewhere = new Set(entriesOf(valueAt(manifest, 'tool', 'uv', 'sources')).map(([name]) => normalized(name)));
  return [
    ...lists.flatMap((keys) => requirementsIn(stringsOf(valueAt(manifest, ...keys)), keys)),
    ...tables.flatMap((keys) =>
      entriesOf(valueAt(manifest, ...keys)).flatMap(([written, value]) =>
        stringsOf(written === 'python' ? [] : (valueAt(value, 'version') ?? value)).map((range) => ({
          name: normalized(written),
          range,
          written,
          keys,
        })),
      ),
    ),
  ].filter(({ name }) => !elsewhere.has(name));
}

function requirementsIn(lines: string[], keys: KeyPath): Asked[] {
  return lines
    .flatMap((line) => requirementIn(line) ?? [])
    .map((one) => ({ ...one, name: normalized(one.written), keys }));
}

export function normalized(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}
