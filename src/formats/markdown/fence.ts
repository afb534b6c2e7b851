import type { Span } from '../../core/text/text-file.ts';

export interface Fenced extends Span {
  language: string;
  /** The end of the closing line. */
  closedAt: number;
}

const OPENING = /(`{3,}(?![^\n]*`)|~{3,})[ \t{.]*([\w+#-]*)[^\n]*/y;
const FENCE_LINE = /^([ \t>]*)(`{3,}|~{3,})([^\n]*)/gm;
const INNER_FENCE =
  /(?<=[\n:]\n)[ \t]*(`{3,}|~{3,})[ \t]*\n(?!\n)(?:(?![ \t]*\1)[^\n]*\n){1,200}(?<![\n:]\n)[ \t]*\1[ \t]*\n(?=\n|[ \t]*\1)/y;
const HOLDS_MARKDOWN = /^(?:markdown|mdx?|text|)$/;

/** The fenced code that opens at an offset. `indent` is that of the list item which holds it. */
export function fenceAt(text: string, offset: number, indent: number, isQuoted: boolean): Fenced | undefined {
  OPENING.lastIndex = offset;
  const [opening, marks = '', name = ''] = OPENING.exec(text) ?? [];
  if (opening === undefined) return undefined;
  const language = name.toLowerCase();
  const start = Math.min(offset + opening.length + 1, text.length);
  const limit = isQuoted ? endOfQuote(text, start - 1) : text.length;

  let nested = 0;
  /** Where it ends if what looked like an inner fence was none. */
  let fallback: Fenced | undefined;
  FENCE_LINE.lastIndex = start;
  for (let found = FENCE_LINE.exec(text); found && found.index < limit; found = FENCE_LINE.exec(text)) {
    const [, prefix = '', fence = '', info = ''] = found;
    const isInside = isQuoted ? false : prefix.includes('>') || prefix.length > indent + 3;
    if (isInside || !fence.startsWith(marks)) continue;
    // People nest one fence in another of the same length. An agent reads that as it was meant.
    if (info.trim() !== '') nested += Number(HOLDS_MARKDOWN.test(language) && /^\w+\s*$/.test(info));
    else if (nested > 0) nested--;
    else {
      const closed = { start, end: Math.max(found.index - 1, start), language, closedAt: FENCE_LINE.lastIndex };
      if (!/^m/.test(language) || !HOLDS_MARKDOWN.test(language) || !opensInnerFence(text, found.index)) return closed;
      fallback ??= closed;
      nested++;
    }
  }
  return fallback ?? { start, end: Math.max(limit, start), language, closedAt: limit };
}

/** An inner fence without a language shows by its spacing: it is set off from the text around it, and not from its content. */
function opensInnerFence(text: string, lineStart: number): boolean {
  INNER_FENCE.lastIndex = lineStart;
  return INNER_FENCE.test(text);
}

function endOfQuote(text: string, from: number): number {
  const unquoted = /\n(?![ \t]*>)/g;
  unquoted.lastIndex = from;
  return unquoted.exec(text)?.index ?? text.length;
}
