// The user's own lines that a finding is about, without any secret.

import { unique } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import { lazy, memoByName } from '../core/memo.ts';
import { mayShowLine } from '../core/secrets/unknown.ts';
import type { Snapshot } from '../core/snapshot/snapshot.ts';
import { readText, type Span, type TextFile } from '../core/text/text-file.ts';
import { quotableLines } from './printable.ts';

/** For a file that no check has read. */
const MOST_BYTES = 10 * 1024 * 1024;

/** `start` and `end` are those of the marked words. They are equal where nothing is marked. */
export interface MarkedLine extends Span {
  number: number;
  text: string;
}

/** The first and the last line of a finding's range. There are none for a finding about a whole file. */
export type Excerpts = (finding: Finding) => MarkedLine[];

export async function excerptsOf(snapshot: Snapshot, findings: Finding[]): Promise<Excerpts> {
  const byPath = new Map((await filesOf(snapshot, findings)).map((file) => [file.path, excerptsIn(file)]));
  const withheld = await linesPointedAt(snapshot, findings);
  return (finding) =>
    byPath
      .get(finding.file)?.(finding)
      .filter(({ text }) => !withheld.has(text)) ?? [];
}

/**
 * The lines that a rule's own command has pointed at, as `quotableLines` gives them. They must not show beside another
 * finding or in a diff either.
 */
export async function linesPointedAt(snapshot: Snapshot, findings: Finding[]): Promise<Set<string>> {
  const pointing = findings.filter((finding) => !mayQuote(finding) && !finding.fix);
  const files = await filesOf(snapshot, pointing);
  const linesOf = new Map(files.map(({ path, text }) => [path, quotableLines(path, text)]));
  return new Set(pointing.map(({ file, line }) => linesOf.get(file)?.[line - 1] ?? '').filter((text) => text.trim()));
}

/** The files that these findings stand in. One that cannot be read is its check's problem, and is reported there. */
export async function filesOf(snapshot: Snapshot, findings: Finding[]): Promise<TextFile[]> {
  const paths = unique(findings.map(({ file }) => file)).filter((path) => snapshot.entry(path)?.kind === 'file');
  const files = await Promise.all(paths.map((path) => readText(snapshot, path, MOST_BYTES).catch(() => undefined)));
  return files.filter((file) => file !== undefined);
}

export function excerptsIn(file: TextFile): Excerpts {
  const redacted = lazy(() => quotableLines(file.path, file.text));
  const quotable = memoByName((number: number): string | undefined => {
    const text = redacted()[number - 1] ?? '';
    return text.trim() !== '' && mayShowLine(text) ? text : undefined;
  });
  return (finding) =>
    (mayQuote(finding) ? markedLines(file, finding) : []).flatMap((line) => {
      const text = quotable(line.number);
      return text === undefined ? [] : { ...line, text, ...spanAfterMasking(line, text) };
    });
}

/** A rule's own command may be a scanner that points at a secret, of a shape that only it knows. */
export function mayQuote({ check }: Finding): boolean {
  return check !== 'command';
}

function markedLines(file: TextFile, { line, column, endLine, endColumn, subject }: Finding): MarkedLine[] {
  const textOf = (number: number): string => file.slice(file.lineSpan(number));
  const text = textOf(line);
  if (endLine === undefined || endColumn === undefined) {
    if (line === 1 && column === 1) return [];
    const at = text.indexOf(subject, column - 1);
    const start = at === -1 ? column - 1 : at;
    return [{ number: line, text, start, end: at === -1 ? start : start + subject.length }];
  }
  if (endLine === line) return [{ number: line, text, start: column - 1, end: endColumn - 1 }];
  const first = { number: line, text, start: column - 1, end: text.trimEnd().length };
  // A range that takes in a line end stops at the start of the next line.
  const number = endColumn === 1 ? endLine - 1 : endLine;
  const last = textOf(number);
  const end = endColumn === 1 ? last.trimEnd().length : endColumn - 1;
  return number === line ? [first] : [first, { number, text: last, start: last.search(/\S|$/), end }];
}

/** Masks move the words after them. Words that were masked themselves become all that differs. */
function spanAfterMasking({ text, start, end }: MarkedLine, masked: string): Span {
  if (masked === text) return { start, end };
  const shortest = Math.min(text.length, masked.length);
  let [head, tail] = [0, 0];
  while (head < shortest && text[head] === masked[head]) head++;
  while (head + tail < shortest && text.at(-1 - tail) === masked.at(-1 - tail)) tail++;
  const isBetween = (offset: number): boolean => offset > head && offset < text.length - tail;
  const found = isBetween(start) ? masked.indexOf(text.slice(start, end), head) : -1;
  if (found !== -1) return { start: found, end: found + end - start };
  const moved = (offset: number): number => (offset <= head ? offset : offset + masked.length - text.length);
  return { start: isBetween(start) ? head : moved(start), end: isBetween(end) ? masked.length - tail : moved(end) };
}
