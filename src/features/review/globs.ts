import { memo, memoByName } from '../../core/memo.ts';
import { isInOwnFolder } from '../../core/own-folder.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';

const WILDCARD = /[*?{]/;
/** Each further wildcard can multiply the time that a match takes. */
const MOST_WILDCARDS = 8;

/** It stays inside the project, and matches in little time. */
export function isPlainGlob(glob: string): boolean {
  const wildcards = glob.match(/\*+|[?{]/g) ?? [];
  return wildcards.length <= MOST_WILDCARDS && !/^[/~!]|\\|\.\.(?:\/|$)|\{[^}]*\.\./.test(glob);
}

/** The folder before the first wildcard, or the whole path if there is none. */
export function baseOf(glob: string): string {
  const at = glob.search(WILDCARD);
  return at === -1 ? glob.replace(/\/$/, '') : glob.slice(0, Math.max(glob.lastIndexOf('/', at), 0));
}

/** The files that match, sorted. With a final `/`, the folders. The ledger's own text is no part of the project. */
export function pathsMatching(paths: PathIndex, glob: string): Promise<string[]> {
  return matchesIn(paths)(glob);
}

const matchesIn = memo((paths: PathIndex) =>
  memoByName(async (glob): Promise<string[]> => {
    const wantsFolders = glob.endsWith('/');
    const pattern = glob.replace(/\/$/, '');
    const isOfSort = (path: string): boolean =>
      (wantsFolders ? paths.hasFolder(path) : paths.hasFile(path)) && !isInOwnFolder(path);
    if (!WILDCARD.test(pattern)) return [pattern].filter(isOfSort);
    const { default: picomatch } = await import('picomatch');
    // Web frameworks name folders `(group)` and `[id]`.
    const matches = picomatch(pattern.replace(/[()[\]|+]/g, '\\$&'), { dot: true, noextglob: true, windows: false });
    const base = baseOf(glob);
    const found = pathsBelow(paths, base, pattern.includes('**') ? Infinity : pattern.split('/').length);
    return found.filter((path) => isOfSort(path) && matches(path)).sort();
  }),
);

function pathsBelow(paths: PathIndex, folder: string, mostSegments: number): string[] {
  const found = [...paths.children(folder)];
  for (const path of found) {
    const isDeepEnough = mostSegments !== Infinity && path.split('/').length >= mostSegments;
    if (!isDeepEnough) for (const child of paths.children(path)) found.push(child);
  }
  return found;
}
