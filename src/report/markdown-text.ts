// Users' text in Markdown, where it must stay text.

import { printable, printableLines } from './printable.ts';

/** A word, with the quotes and punctuation around it. */
const WORD = /^(["'(]{0,3})(.*?)(["'),.;:?…]{0,4})$/;
const PLAIN = /^(?:[\p{L}\p{N}][\p{L}\p{N}\p{M}'-]*)?$/u;
/** A code span that stands between spaces cannot run into another. */
const SPAN_OR_WORD = /\(?(`[^`]+`)[),.;:]{0,2}(?= |$)|\S+/g;
/** Plain, and yet the start of a numbered list or a reference to an issue. */
const MEANINGFUL = /^\d+[.)]$|gh-\d/i;

/** Backslashes stop neither mentions nor autolinks. A code span stops everything, so each odd word gets one. */
export function prose(text: string): string {
  return printable(text).replace(SPAN_OR_WORD, (word, span: string | undefined) => {
    if (span !== undefined) return word;
    if (MEANINGFUL.test(word)) return code(word);
    const [, before = '', core = word, after = ''] = WORD.exec(word) ?? [];
    return PLAIN.test(core) ? word : before + code(core) + after;
  });
}

export function code(text: string): string {
  const longestRun = longestRunIn(text);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${text} ${fence}` : fence + text + fence;
}

export function fenced(text: string): string[] {
  const fence = '`'.repeat(Math.max(3, longestRunIn(text) + 1));
  return [fence, ...printableLines(text), fence];
}

function longestRunIn(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
