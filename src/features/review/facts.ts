// A fact is literal text and a glob, so a program can test it and nothing in it can run.

import type { World } from '../../claims/engine/world.ts';
import type { CheckContext } from '../../core/check.ts';
import { memo } from '../../core/memo.ts';
import { amount, oneLine } from '../../core/text/phrases.ts';
import { shortened } from '../../core/text/quoting.ts';
import { readText, type TextFile } from '../../core/text/text-file.ts';
import { valueAt } from '../../formats/data.ts';
import { isPlainGlob, pathsMatching } from './globs.ts';
import { isWhole } from './quotes.ts';

export type Fact =
  | { has: string; in: string }
  | { lacks: string; in: string }
  | { paths: string; count: number }
  | { lines: string; in: string; count: number };

/** What the files say to a fact. */
export interface Measure {
  holds: boolean;
  /** The paths that match a `paths` fact. For the others, the files that hold the text. */
  found: string[];
  /** Of those paths, or of the lines that hold the text. */
  count: number;
  /** How many files the glob matches. */
  searched: number;
}

const LONGEST_TEXT = 1000;

/** Undefined unless it is one of the four facts. A model whose answer must have every key gives null for the others. */
export function parseFact(value: unknown): Fact | undefined {
  const [has, lacks, lines, paths, glob] = ['has', 'lacks', 'lines', 'paths', 'in'].map((key) => {
    const text = valueAt(value, key);
    return typeof text === 'string' && text.length <= LONGEST_TEXT ? oneLine(text) || undefined : undefined;
  });
  const given = valueAt(value, 'count');
  const count = typeof given !== 'object' && /^\d{1,9}$/.test(String(given)) ? Number(given) : undefined;
  const place = (paths ?? glob)?.replace(/^\.\//, '');
  if ([has, lacks, lines, paths].filter(Boolean).length !== 1 || !place || !isPlainGlob(place)) return undefined;
  if (has) return { has, in: place };
  if (lacks) return { lacks, in: place };
  if (count === undefined) return undefined;
  return lines ? { lines, in: place, count } : { paths: place, count };
}

export function globOf(fact: Fact): string {
  return 'paths' in fact ? fact.paths : fact.in;
}

export function withGlob(fact: Fact, glob: string): Fact {
  return 'paths' in fact ? { ...fact, paths: glob } : { ...fact, in: glob };
}

export function textOf(fact: Fact): string {
  return 'has' in fact ? fact.has : 'lacks' in fact ? fact.lacks : 'lines' in fact ? fact.lines : '';
}

/** Code has quotation marks of its own. */
export function asCode(text: string): string {
  return `\`${shortened(text, 160)}\``;
}

/** As a statement that is true. */
export function sentenceOf(fact: Fact): string {
  if ('paths' in fact) return `${fact.paths} matches ${amount(fact.count, 'path')}`;
  if ('lines' in fact) return `${fact.in} has ${asCode(fact.lines)} on ${amount(fact.count, 'line')}`;
  return 'has' in fact ? `${fact.in} has ${asCode(fact.has)}` : `${fact.in} does not have ${asCode(fact.lacks)}`;
}

/** Against today's files. With `wholeWords`, a text that is only the beginning or end of a longer word does not count. */
export async function measure(
  context: CheckContext,
  fact: Fact,
  { except = [], wholeWords = false }: { except?: string[]; wholeWords?: boolean } = {},
): Promise<Measure> {
  const paths = await pathsMatching(context.snapshot.paths, globOf(fact));
  if ('paths' in fact)
    return { holds: paths.length === fact.count, found: paths, count: paths.length, searched: paths.length };
  const files = paths.filter((path) => !except.includes(path));
  const counts = await Promise.all(
    files.map(async (path) => countIn(await fileToday(context, path), fact, wholeWords)),
  );
  const count = counts.reduce((sum, one) => sum + one, 0);
  const found = files.filter((_, at) => counts[at]);
  return { holds: files.length > 0 && agrees(fact, count), found, count, searched: files.length };
}

export function agrees(fact: Fact, count: number): boolean {
  return 'count' in fact ? count === fact.count : count > 0 === 'has' in fact;
}

/** A glob matches pictures too, so a file that is no text is nobody's problem here. */
export function fileIn(world: World, path: string): Promise<TextFile | undefined> {
  return world.sources ? world.read(path, (file) => file) : fileToday(world.context, path);
}

export async function fileToday({ snapshot, policy }: CheckContext, path: string): Promise<TextFile | undefined> {
  if (!snapshot.paths.hasFile(path) || snapshot.entry(path)?.kind !== 'file') return undefined;
  return readText(snapshot, path, policy.limits.maxFileBytes).catch(() => undefined);
}

/** The lines that hold the text of a `lines` fact. For the others 1 or 0, since their text may span lines. */
export function countIn(file: TextFile | undefined, fact: Fact, wholeWords: boolean): number {
  const text = textOf(fact);
  if (!file) return 0;
  if (!('lines' in fact) && holdsText(file.text, text, wholeWords)) return 1;
  if (!text.split(' ').every((word) => file.text.includes(word))) return 0;
  if ('lines' in fact) return linesOf(file).filter((line) => line.includes(text)).length;
  return Number(holdsText(inOneLine(file), text, wholeWords));
}

export const linesOf = memo((file: TextFile) => file.text.split('\n').map(oneLine));
const inOneLine = memo((file: TextFile) => oneLine(file.text));

function holdsText(within: string, text: string, wholeWords: boolean): boolean {
  for (let start = within.indexOf(text); start !== -1; start = within.indexOf(text, start + 1))
    if (!wholeWords || isWhole(within, { start, end: start + text.length })) return true;
  return false;
}
