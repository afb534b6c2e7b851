import { isInComment } from './comments.ts';

/** A place outside comments where a text stands, with the rest of its line. */
export interface Occurrence {
  path: string;
  before: string;
  after: string;
}

const REACH = 400;

/** Undefined unless `text` stands at that offset, as whole words and in no comment. */
export function occurrenceAt(path: string, bytes: Buffer, start: number, text: string): Occurrence | undefined {
  const end = start + text.length;
  if (bytes[start] !== text.charCodeAt(0) || bytes[end - 1] !== text.charCodeAt(text.length - 1)) return undefined;
  if (bytes.toString('latin1', start, end) !== text) return undefined;
  const head = bytes.toString('latin1', Math.max(start - REACH, 0), start);
  const before = head.slice(head.lastIndexOf('\n') + 1);
  const [after = ''] = bytes.toString('latin1', end, end + REACH).split(/\r?\n/, 1);
  const joins = (left: string, right: string): boolean => /^\w\w$/.test(left.slice(-1) + right.charAt(0));
  if (joins(before, text) || joins(text, after) || isInComment(bytes, start, path)) return undefined;
  return { path, before, after };
}

export function* occurrencesOf(path: string, bytes: Buffer, text: string): Generator<Occurrence> {
  for (let at = bytes.indexOf(text, 0, 'latin1'); at !== -1; at = bytes.indexOf(text, at + 1, 'latin1')) {
    const found = occurrenceAt(path, bytes, at, text);
    if (found) yield found;
  }
}

/** It is the whole of a string. */
export function isQuotedAlone({ before, after }: Occurrence): boolean {
  return /^(["'`])\1$/.test(before.slice(-1) + after.charAt(0));
}

/** It lies within a string that starts on its line. */
export function isInString({ before }: Occurrence): boolean {
  return /["'`]/.test(before.replace(/\\./g, '').replace(/(["'`]).*?\1/g, ''));
}

/** The word by which a search finds a longer text: its longest, which is likely to be its rarest. */
export function keyWordOf(text: string): string {
  return (text.match(/\w+(?:-\w+)*/g) ?? []).reduce((best, word) => (word.length > best.length ? word : best), '');
}
