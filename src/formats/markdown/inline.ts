import type { Span } from '../../core/text/text-file.ts';
import type { Block } from './blocks.ts';

export type Inline = Span &
  (
    | { kind: 'code'; content: Span }
    /** The span covers the destination and its brackets; the label is read as ordinary text. */
    | { kind: 'link'; target: Span; label: Span | undefined }
    | { kind: 'comment' }
  );

const MARK = /\\[^\w\s]|`+|<!--|\[|\]\(?|<(?:a|img|source|video)\s/gi;
const DESTINATION =
  /[ \t\n]*(?:<([^<>\n]*)>|((?:[^\s()\\]|\\.|\([^\s()]*\))*))(?:\s+(?:"[^"]*"|'[^']*'|\([^()]*\)))?\s*\)/dy;
const DEFINITION = /^\s*\[(?!\^)(?:[^\]\\]|\\.)+\]:\s*(?:<([^<>\n]*)>|(\S+))/d;
const ATTRIBUTE = /[^<>]*?\b(?:href|src)\s*=\s*(?:"([^"\n]*)"|'([^'\n]*)')[^<>]*>/diy;
/** Keeps a block of unclosed brackets linear. */
const LONGEST_DESTINATION = 2000;

/** Code spans, link destinations and comments, by CommonMark's precedence: a code span hides what is in it. */
export function findInlines(text: string, block: Block): Inline[] {
  const source = text.slice(block.start, block.end);
  const at = (start: number, end: number): Span => ({ start: block.start + start, end: block.start + end });
  const link = (pattern: RegExp, from: number, label?: Span): Inline | undefined => {
    pattern.lastIndex = 0;
    const found = pattern.exec(source.slice(from, from + LONGEST_DESTINATION));
    const [start, end] = found?.indices?.[1] ?? found?.indices?.[2] ?? [];
    if (!found || start === undefined || end === undefined) return undefined;
    return { kind: 'link', ...at(from, from + found[0].length), target: at(from + start, from + end), label };
  };
  if (block.kind === 'definition') return [link(DEFINITION, 0) ?? []].flat();

  const inlines: Inline[] = [];
  const brackets: number[] = [];
  const unclosed = new Set<string>();
  MARK.lastIndex = 0;
  for (let found = MARK.exec(source); found; found = MARK.exec(source)) {
    const [mark] = found;
    const after = MARK.lastIndex;
    let inline: Inline | undefined;
    if (mark === '[') brackets.push(after);
    else if (mark[0] === ']') {
      const opening = brackets.pop();
      if (mark === '](' && opening !== undefined) inline = link(DESTINATION, after, at(opening, found.index));
    } else if (mark[0] === '`' || mark === '<!--') {
      const end = unclosed.has(mark)
        ? -1
        : mark === '<!--'
          ? source.indexOf('-->', after)
          : closingTicks(source, mark, after);
      if (end === -1) unclosed.add(mark);
      else if (mark === '<!--') inline = { kind: 'comment', ...at(found.index, end + 3) };
      else inline = { kind: 'code', ...at(found.index, end + mark.length), content: at(after, end) };
    } else if (mark[0] === '<') inline = link(ATTRIBUTE, after);
    if (!inline) continue;
    inlines.push(inline);
    MARK.lastIndex = inline.end - block.start;
  }
  return inlines;
}

function closingTicks(source: string, ticks: string, from: number): number {
  for (let start = source.indexOf(ticks, from); start !== -1; ) {
    let end = start + ticks.length;
    if (source[end] !== '`') return start;
    while (source[end] === '`') end++;
    start = source.indexOf(ticks, end);
  }
  return -1;
}
