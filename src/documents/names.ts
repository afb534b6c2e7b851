import { sole } from '../core/collections.ts';
import { nameOf, parentOf, stemOf } from '../core/paths.ts';
import type { PathIndex } from '../core/snapshot/path-index.ts';
import { CASED_PLACEHOLDER, COMMON_NAMES, PLACEHOLDER } from './word-lists.ts';

const MOST_NAMESAKES = 6;

/** A name without its letter case, separators and extension: `Make-Index.ps1` and `make_index.py` agree. */
export function essenceOf(path: string, isFolder: boolean): string {
  return (isFolder ? nameOf(path) : stemOf(path)).toLowerCase().replace(/[-_ ]/g, '');
}

export function filesWithEssenceOf(paths: PathIndex, file: string): readonly string[] {
  return paths.filesBy(essenceOfFile, essenceOfFile(file));
}

function essenceOfFile(path: string): string {
  return essenceOf(path, false);
}

export function wordsOfName(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean);
}

/** A name in lower case, without its separators: `dry-run` and `dryRun` agree. */
export function lettersOf(name: string): string {
  return wordsOfName(name).join('');
}

/** The share of words that two names have in common, from 0 to 1. */
export function wordOverlap(a: string, b: string): number {
  const [left, right] = [new Set(wordsOfName(a)), new Set(wordsOfName(b))];
  const shared = [...left].filter(
    (word) => right.has(word) || right.has(`${word}s`) || right.has(word.replace(/s$/, '')),
  );
  return (2 * shared.length) / (left.size + right.size || 1);
}

/** One letter added, dropped or changed, or two swapped. */
export function isTypo(a: string, b: string): boolean {
  if (a === b || Math.abs(a.length - b.length) > 1 || Math.min(a.length, b.length) < 4) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const [left, right] = [a.slice(at), b.slice(at)];
  // `step1` and `step2` are two things.
  if (/\d/.test(left.charAt(0) + right.charAt(0))) return false;
  const isSwap = left[0] === right[1] && left[1] === right[0] && left.slice(2) === right.slice(2);
  return isSwap || left.slice(1) === right || left === right.slice(1) || left.slice(1) === right.slice(1);
}

/** The item that scores at least `floor`, and more than every other. */
export function clearBest<Item>(
  items: readonly Item[],
  score: (item: Item) => number,
  floor: number,
): Item | undefined {
  const [best, second] = items.map((item) => ({ item, score: score(item) })).sort((a, b) => b.score - a.score);
  return best && best.score >= floor && best.score !== second?.score ? best.item : undefined;
}

/** Of paths with one name, the one whose folders are most like those of `wanted`. */
export function closestTo(wanted: string, paths: readonly string[]): string | undefined {
  return paths.length > MOST_NAMESAKES
    ? undefined
    : (sole(paths) ?? clearBest(paths, (path) => wordOverlap(parentOf(path), parentOf(wanted)), 0.3));
}

/** A name that says nothing about which file is meant. */
export function isCommonName(path: string): boolean {
  return COMMON_NAMES.has(stemOf(path).toLowerCase());
}

export function isTest(path: string): boolean {
  return (
    /^test_|[._-](?:tests?|spec)\.\w+$|Tests?\.\w+$/.test(nameOf(path)) ||
    /(?:^|[/.])(?:tests?|__tests__)\/.*\.\w+$/i.test(path)
  );
}

export function startsWithDomain(path: string): boolean {
  return /^[\w-][\w.-]*\.(?:com|org|net|io|dev|ai)\//.test(path);
}

/** Where hosts look in any project. Texts name these to explain a host. */
const HOST_PLACE =
  /^(?:\.\w+\/(?:skills|agents|commands|rules|prompts|hooks|settings\.json)|opencode\.jsonc?|\.mcp\.json)$/;

export function isHostPlace(tail: string): boolean {
  return HOST_PLACE.test(tail);
}

/** A name that stands for any, such as `path/to/file` or `MyService`. */
export function isPlaceholder(path: string): boolean {
  return PLACEHOLDER.test(path.toLowerCase()) || CASED_PLACEHOLDER.test(path);
}
