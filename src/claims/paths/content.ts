import type { Change } from '../../core/history.ts';
import { lazy, memo, memoByName } from '../../core/memo.ts';
import { decode } from '../../core/text/encoding.ts';

/** What a file says, as lines without their layout. A binary file has none, and is only like its exact copy. */
export interface Content {
  bytes: Uint8Array;
  isEmpty: boolean;
  lines(): Set<string>;
  /** Without comments, since unrelated files share a licence header. */
  code(): Set<string>;
}

const TELLING = /[\p{L}\d]/u;
const LONGEST_EMPTY = 1024;
const COMMENTS =
  /^[ \t]*(?:\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|<!--[\s\S]*?(?:-->|(?![\s\S]))|("""|''')[\s\S]*?\1|(?:\/\/|#(?![a-z[])|--|;|%).*)/gm;

export function linesOf(text: string): Set<string> {
  return new Set(
    text
      .replace(/[ \t\r"';,]+/g, '')
      .split('\n')
      .filter((line) => TELLING.test(line)),
  );
}

function contentOf(bytes: Uint8Array | undefined): Content | undefined {
  return bytes && contentOfBytes(bytes);
}

const contentOfBytes = memo((bytes: Uint8Array): Content => {
  const text = lazy(() => decode(bytes)?.text);
  return {
    bytes,
    get isEmpty() {
      return bytes.length < LONGEST_EMPTY && text() !== undefined && !TELLING.test(text() ?? '');
    },
    lines: lazy(() => linesOf(text() ?? '')),
    code: lazy(() => linesOf(text()?.replace(COMMENTS, '') ?? '')),
  };
});

/** Undefined if the file was not there, or this clone lacks it. */
export const contentBefore = memo((change: Change) =>
  memoByName(async (path) => contentOf(await change.readBefore(path))),
);
const contentAfter = memo((change: Change) => memoByName(async (path) => contentOf(await change.readAfter(path))));

/** The lines that two contents share, as a part of the larger (`alike`) and of the smaller (`kept`), from 0 to 1. */
interface Likeness {
  alike: number;
  kept: number;
}

export function compareLines(a: Set<string>, b: Set<string>): Likeness {
  let shared = 0;
  for (const line of a) if (b.has(line)) shared++;
  return { alike: shared / (Math.max(a.size, b.size) || 1), kept: shared / (Math.min(a.size, b.size) || 1) };
}

/** How a file before one change compares with a file after it, or after a `later` one. Undefined if either is missing. */
export async function compareAcross(
  change: Change,
  path: string,
  other: string,
  later = change,
): Promise<Likeness | undefined> {
  const scores = await change.recall(['likeness', change.versionBefore(path), later.versionAfter(other)], async () => {
    const [before, after] = await Promise.all([contentBefore(change)(path), contentAfter(later)(other)]);
    const { alike, kept } = compare(before, after);
    return before && after ? ([alike, kept] as const) : null;
  });
  return scores ? { alike: scores[0], kept: scores[1] } : undefined;
}

/** Just its `alike`, which is 0 for a missing file. */
export async function alikeAcross(change: Change, path: string, other: string, later = change): Promise<number> {
  return (await compareAcross(change, path, other, later))?.alike ?? 0;
}

export function wasEmpty(change: Change, path: string): Promise<boolean> {
  return change.recall(
    ['empty', change.versionBefore(path)],
    async () => (await contentBefore(change)(path))?.isEmpty === true,
  );
}

export function compare(a: Content | undefined, b: Content | undefined): Likeness {
  if (!a || !b) return { alike: 0, kept: 0 };
  if (Buffer.compare(a.bytes, b.bytes) === 0 && !a.isEmpty) return { alike: 1, kept: 1 };
  const hasCode = a.code().size > 0 && b.code().size > 0;
  return hasCode ? compareLines(a.code(), b.code()) : compareLines(a.lines(), b.lines());
}
