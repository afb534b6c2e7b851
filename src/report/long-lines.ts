// Cuts a long line down to the part that matters. Redact first: a cut can leave half a secret, which no pattern knows.

import { diffWordsWithSpace } from 'diff';
import type { Span } from '../core/text/text-file.ts';

const LONGEST_LINE = 300;
/** Characters that stay on either side of the words that matter. */
const CONTEXT = 80;
const MOST_CHANGED_WORDS = 200;

export function aroundSpan(text: string, span: Span): string {
  return partsAround(text, span).join('');
}

/** The text before the span, the span, and the text after it. */
export function partsAround(text: string, { start, end }: Span): [string, string, string] {
  const [before, words, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  if (text.length <= LONGEST_LINE) return [before, words, after];
  return [tailOf(before, CONTEXT), middleCut(words), headOf(after, CONTEXT)];
}

/** For a line in which no part matters more than another. */
export function startOfLine(text: string): string {
  return headOf(text, LONGEST_LINE);
}

/** The lines of a unified diff. A long one keeps each place where it differs from its counterpart. */
export function aroundChanges(lines: string[]): string[] {
  const counterparts = counterpartsIn(lines);
  return lines.map((line, at) => {
    if (line.length <= LONGEST_LINE) return line;
    const other = lines[counterparts.get(at) ?? -1];
    const isAdded = line.startsWith('+');
    const [old, fresh] = isAdded ? [other, line] : [line, other];
    const parts =
      old && fresh && diffWordsWithSpace(old.slice(1), fresh.slice(1), { maxEditLength: MOST_CHANGED_WORDS });
    if (!parts) return startOfLine(line);
    const kept = parts.map(({ value, added, removed }, index) => {
      if (added || removed) return added === isAdded ? middleCut(value) : '';
      if (index === 0) return tailOf(value, CONTEXT);
      return index === parts.length - 1 ? headOf(value, CONTEXT) : middleCut(value);
    });
    return line.charAt(0) + kept.join('');
  });
}

/** Pairs the removed lines of each change with the added ones, in order. A note on a missing line end may stand between. */
function counterpartsIn(lines: string[]): Map<number, number> {
  const signs = lines.map((line) => (/^[-+\\]/.test(line) ? line[0] : ' ')).join('');
  const pairs = new Map<number, number>();
  for (const { index, 0: change, 1: removed = '', 2: added = '' } of signs.matchAll(/(?<!-)(-+)\\?(\++)/g)) {
    const distance = change.length - added.length;
    for (let at = index; at < index + Math.min(removed.length, added.length); at++)
      pairs.set(at, at + distance).set(at + distance, at);
  }
  return pairs;
}

export function headOf(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

function tailOf(text: string, most: number): string {
  return text.length > most ? `…${text.slice(-most).replace(/^[\udc00-\udfff]/, '')}` : text;
}

function middleCut(text: string): string {
  return text.length > 2 * CONTEXT ? headOf(text, CONTEXT) + tailOf(text, CONTEXT).slice(1) : text;
}
