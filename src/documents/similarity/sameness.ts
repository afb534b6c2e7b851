import { NEGATION } from '../word-lists.ts';

const EACH_NEGATION = new RegExp(NEGATION, 'gi');

/** A text's words and numbers alone, so that wrapping, emphasis, letter case and final stops do not count. */
export function bareWords(text: string): string {
  return text
    .normalize('NFC')
    .toLowerCase()
    .replace(/[*_`"“”]|[.,;:!](?=[\s*_]|$)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Two texts with nearly the same terms may still differ in a "not", a number or a name. */
export function agreeInDetail(a: string, b: string): boolean {
  const details = (text: string): string =>
    [text.match(EACH_NEGATION)?.length ?? 0, ...new Set(text.match(/\d+|`[^`]+`/g)?.sort())].join();
  return details(a) === details(b);
}
