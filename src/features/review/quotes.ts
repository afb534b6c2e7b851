import { literal } from '../../core/text/pattern.ts';
import type { Span } from '../../core/text/text-file.ts';

/** Such a character next to a text makes it part of a longer word or number: `3` in `30`, or in `3.5`. */
const GOES_ON = { before: /(?:\w|\d\.)$/, after: /^(?:\w|\.\d)/ };

export function isWhole(text: string, { start, end }: Span): boolean {
  const [first = '', last = ''] = [text[start], text[end - 1]];
  return (
    !(/\w/.test(first) && GOES_ON.before.test(text.slice(Math.max(start - 2, 0), start))) &&
    !(/\w/.test(last) && GOES_ON.after.test(text.slice(end, end + 2)))
  );
}

/** Where a quotation first stands in a text as whole words, from `from` on. It may have been wrapped anew. */
export function findQuote(text: string, quote: string, from = 0): Span | undefined {
  const words = quote.trim().split(/\s+/);
  const [first = ''] = words;
  let rest: RegExp | undefined;
  for (let start = text.indexOf(first, from); start !== -1 && first !== ''; start = text.indexOf(first, start + 1)) {
    let end = text.startsWith(quote, start) ? start + quote.trimEnd().length : undefined;
    if (end === undefined && words.length > 1) {
      rest ??= new RegExp(words.map(literal).join(String.raw`(?:\s*\n[\s>]*|\s+)`), 'y');
      rest.lastIndex = start;
      end = rest.test(text) ? rest.lastIndex : undefined;
    }
    if (end !== undefined && isWhole(text, { start, end })) return { start, end };
  }
  return undefined;
}
