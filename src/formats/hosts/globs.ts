import { memo, memoByName } from '../../core/memo.ts';
import { noteAsked, searching } from '../../core/recording.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';

const SPECIAL = /[*?{[\\]|[@+!]\(/;

/** Without the `./` or `/` with which people say "from the root". */
export function plainGlob(glob: string): string {
  return glob.replace(/^\.?\//, '').replace(/\/$/, '/**');
}

/** The segments before the first one with a wildcard, and the rest with its leading slash. */
export function splitGlob(glob: string): { base: string; rest: string } {
  const special = glob.search(SPECIAL);
  const end = special === -1 ? glob.length : Math.max(glob.lastIndexOf('/', special), 0);
  return { base: glob.slice(0, end), rest: glob.slice(end) };
}

/** Up to `most` files that a glob covers. As in `.gitignore`, a glob that matches a folder covers what is in it. */
export function filesMatching(paths: PathIndex, glob: string, most: number): Promise<string[]> {
  noteAsked('under', splitGlob(glob).base);
  return firstMatches(paths, glob, most);
}

/** No new file takes a match away, so once there is one, a kept result rests on that alone. */
export async function matchesAnyFile(paths: PathIndex, glob: string): Promise<boolean> {
  const [found] = await firstMatches(paths, glob, 1);
  if (found === undefined) noteAsked('under', splitGlob(glob).base);
  else noteAsked('at', found);
  return found !== undefined;
}

async function firstMatches(paths: PathIndex, glob: string, most: number): Promise<string[]> {
  const { base, rest } = splitGlob(glob);
  if (rest === '' && paths.hasFile(base)) return [base];
  if (!paths.hasFolder(base)) return [];
  const matches = await matcherFor(glob, rest);
  // Every match has the glob's longest plain piece, and looking for that is much quicker than matching.
  const [piece = ''] = /[{[(\\!]/.test(glob) ? [] : rest.split(/[*?/]/).sort((a, b) => b.length - a.length);
  const found: string[] = [];
  for (const path of filesIn(paths)(base)) if (path.includes(piece) && matches(path) && found.push(path) >= most) break;
  return found;
}

const filesIn = memo((paths: PathIndex) => memoByName((folder) => searching(() => paths.filesUnder(folder))));

async function matcherFor(glob: string, rest: string): Promise<(path: string) => boolean> {
  if (/^(?:\/?\*\*(?:\/\*)?)?$/.test(rest)) return () => true;
  const ending = /^\/?\*\*\/\*([\w.-]+)$/.exec(rest)?.[1];
  if (ending !== undefined) return (path) => path.endsWith(ending);
  const { default: picomatch } = await import('picomatch');
  // Web frameworks name folders `(group)`, which picomatch would read as a regular expression.
  const escaped = glob.replace(/(?<![@+!*?\\])\(([^()|]*)\)/g, '\\($1\\)');
  try {
    const matches = picomatch([escaped, `${escaped}/**`], { dot: true });
    return (path) => matches(path);
  } catch {
    return () => false;
  }
}
