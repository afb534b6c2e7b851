import { unique } from '../../core/collections.ts';
import { redact } from '../../core/secrets/redact.ts';
import { oneLine } from '../../core/text/phrases.ts';
import { isCompound, termsAndPartsOf, wordsOf } from './terms.ts';

const LONGEST_QUOTE = 160;

/** The words of a text that stand for these terms, as it writes them, in the order of the terms. */
export function asWritten(text: string, terms: readonly string[]): string[] {
  const written = new Map<string, string>();
  const words = wordsOf(text).map(({ start, end, term }) => ({ term, word: text.slice(start, end) }));
  for (const { term, word } of words) if (!written.has(term)) written.set(term, word);
  for (const { word } of words.filter((one) => isCompound(one.term))) {
    for (const part of termsAndPartsOf(word)) if (!written.has(part)) written.set(part, word);
  }
  return unique(terms.flatMap((term) => written.get(term) ?? []));
}

/** The sentence of a text that has most of these terms, on one line and short enough to quote. */
export function passageWith(text: string, terms: readonly string[], longest = LONGEST_QUOTE): string {
  const sought = new Set(terms);
  let best = { sentence: '', count: -1 };
  for (const sentence of oneLine(redact(text)).split(/(?<=[.!?;。]) (?![a-z])|(?<=;) /)) {
    const count = unique(termsAndPartsOf(sentence)).filter((term) => sought.has(term)).length;
    if (count > best.count) best = { sentence, count };
  }
  if (best.sentence.length <= longest) return best.sentence;
  const first = wordsOf(best.sentence).find(({ term }) => sought.has(term))?.start ?? 0;
  const from = Math.min(first - 30, best.sentence.length - longest);
  const start = from > 0 ? best.sentence.indexOf(' ', from) + 1 : 0;
  return (start > 0 ? '…' : '') + shortened(best.sentence.slice(start), longest);
}

/** On one line, and cut at a word if it is long. */
function shortened(text: string, longest: number): string {
  const line = oneLine(text);
  if (line.length <= longest) return line;
  const space = line.lastIndexOf(' ', longest);
  return `${line.slice(0, space > longest / 2 ? space : longest).replace(/[\ud800-\udbff]$/, '')}…`;
}
