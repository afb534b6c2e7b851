import type { Files } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import { joinPath, parentOf } from '../../../core/paths.ts';
import { Reader } from '../../../documents/reader.ts';
import { entriesOf, stringsOf, valueAt } from '../../../formats/data.ts';

export interface NpmPackage {
  folder: string;
  name: string | undefined;
  /** By subpath, such as `.` and `./cart/*`, with the targets of all conditions. Empty when it has no `exports`. */
  exports: [string, string[]][];
  imports: [string, string[]][];
  /** `main` and its kin. */
  mains: string[];
  programs: string[];
  /** The ranges of all that it depends on, by name. */
  needs: Map<string, unknown>;
  manifest: unknown;
}

const MOST_DEPTH = 10;

function targetsOf(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  const inner = Array.isArray(value) ? value : entriesOf(value).map(([, target]) => target);
  return depth < MOST_DEPTH ? inner.flatMap((target) => targetsOf(target, depth + 1)) : [];
}

function mapOf(value: unknown): [string, string[]][] {
  return entriesOf(value).map(([key, target]) => [key, targetsOf(target)]);
}

export const npmPackagesOf = memo(async (files: Files): Promise<NpmPackage[]> => {
  const reader = new Reader(files);
  const paths = files.snapshot.paths.named('package.json').filter((path) => !path.includes('node_modules/'));
  const packages = paths.toSorted().map(async (path): Promise<NpmPackage> => {
    const manifest = await reader.data(path);
    const exports = valueAt(manifest, 'exports');
    const hasSubpaths = entriesOf(exports).some(([key]) => key.startsWith('.'));
    const sections = ['peerDependencies', 'optionalDependencies', 'devDependencies', 'dependencies'];
    return {
      folder: parentOf(path),
      name: stringsOf(valueAt(manifest, 'name'))[0],
      exports: hasSubpaths ? mapOf(exports) : exports === undefined ? [] : [['.', targetsOf(exports)]],
      imports: mapOf(valueAt(manifest, 'imports')),
      mains: ['source', 'module', 'main', 'types', 'typings', 'browser'].flatMap((key) =>
        stringsOf(valueAt(manifest, key)),
      ),
      programs: targetsOf(valueAt(manifest, 'bin')),
      needs: new Map(sections.flatMap((key) => entriesOf(valueAt(manifest, key)))),
      manifest,
    };
  });
  return Promise.all(packages);
});

const OUTPUT = /^(?:\.\/)?(?:dist|build|lib|out|esm|cjs)\/(?:(?:esm|cjs|es|types|src)\/)?/;

/** A manifest names what the build makes. These are the places that it may be made from, without their extensions. */
export function placesOfTarget({ folder }: NpmPackage, target: string): string[] {
  const stem = target.replace(/(?:\.d)?\.[cm]?[jt]s$/, '');
  const sources = OUTPUT.test(stem) ? ['src/', '', 'source/'].map((root) => stem.replace(OUTPUT, root)) : [];
  return [target, stem, ...sources].flatMap((path) => joinPath(folder, path) ?? []);
}
