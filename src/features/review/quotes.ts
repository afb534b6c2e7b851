import { literal } from '../../core/text/pattern.ts';
import type { Span } from '../../core/text/text-file.ts';

/** Such a character next to a text makes it part of a longer word or number: `3` in `30`, or in `3.5`. */
const GOES_ON = { before: /(?:\w|\d\.)$/, after: /^(?:\w|\.\d)/ };
/** Chinese, Japanese and Thai put no space between words, so a line may break, or be joined, anywhere in them. */
const UNSPACED = /[\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]/;
const LINE_BREAK = String.raw`[^\S\n]*\n[\s>]*`;

export function isWhole(text: string, { start, end }: Span): boolean {
  const [first = '', last = ''] = [text[start], text[end - 1]];
  return (
    !(/\w/.test(first) && GOES_ON.before.test(text.slice(Math.max(start - 2, 0), start))) &&
    !(/\w/.test(last) && GOES_ON.after.test(text.slice(end, end + 2)))
  );
}

/** In Markdown, underscores at the edge of a word are emphasis. */
function isWholeInProse(text: string, span: Span): boolean {
  let { start, end } = span;
  while (text[start - 1] === '_') start--;
  while (text[end] === '_') end++;
  return isWhole(text, { start, end });
}

/** Where a quotation first stands in a text as whole words, beginning from `from` and before `to`. It may have been wrapped anew. */
export function findQuote(text: string, given: string, from = 0, to = text.length): Span | undefined {
  const quote = given.trim();
  const first = quote.slice(0, UNSPACED.test(quote) ? 1 : `${quote} `.search(/\s/));
  if (first === '') return undefined;
  let wrapped: RegExp | undefined;
  for (let start = text.indexOf(first, from); start !== -1 && start < to; start = text.indexOf(first, start + 1)) {
    let end = text.startsWith(quote, start) ? start + quote.length : undefined;
    if (end === undefined && first !== quote) {
      wrapped ??= wrappedPattern(quote);
      wrapped.lastIndex = start;
      end = wrapped.test(text) ? wrapped.lastIndex : undefined;
    }
    if (end !== undefined && isWholeInProse(text, { start, end })) return { start, end };
  }
  return undefined;
}

export function findQuotes(text: string, quote: string): Span[] {
  const spans: Span[] = [];
  for (let span = findQuote(text, quote); span; span = findQuote(text, quote, span.end)) spans.push(span);
  return spans;
}

function wrappedPattern(quote: string): RegExp {
  const signs = [...quote.replace(/\s+/g, ' ')];
  const pieces = signs.map((sign, at) => {
    const [before = '', after = ''] = [signs[at - 1], signs[at + 1]];
    if (sign === ' ') return `(?:${LINE_BREAK}|\\s+)${UNSPACED.test(before + after) ? '?' : ''}`;
    const mayBreak = after !== '' && after !== ' ' && UNSPACED.test(sign + after);
    return literal(sign) + (mayBreak ? `(?:${LINE_BREAK})?` : '');
  });
  return new RegExp(pieces.join(''), 'y');
}
