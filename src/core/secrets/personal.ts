import { maskFor } from './find.ts';

/** Each needs its checksum, its punctuation or its name, since a bare run of digits is far more often an id or a time. */
const KINDS: [kind: string, pattern: RegExp, holds?: (text: string) => boolean][] = [
  [
    'email',
    /(?<![\p{L}\d_.%+-])[\p{L}\p{M}\d_.%+-]{1,64}(?:@|%40)(?:[\p{L}\p{M}\d-]{1,63}\.){1,8}\p{L}{2,24}(?![\w-])/gu,
    (text) => !/^git@|@\d(?:x\.[a-z]+$|\.\d)/.test(text),
  ],
  [
    'iban',
    /\b(?:[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?|(?![a-f]{2})[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?[a-z\d]{1,3})?)\b/g,
    isIban,
  ],
  ['credit_card', /(?<![\w-])[2-6]\d{3}(?:[ -]?\d){10,15}(?![\w-])/g, isCard],
  ['ssn', /(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])|\d{3} ?\d\d ?\d{4}\b(?<=\bSSN\b\D{1,6}[\d ]{9,11})/gi],
  [
    'phone',
    /(?<![\w.+-])(?:\+[1-9](?:[ .()-]{0,2}\d){7,14}|(?:1[ -])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}|0[1-9]\d{1,3} \d{3,4} \d{3,4})(?![\w-])/g,
  ],
];

/** Masks e-mail addresses, and phone, card, social-security and bank account numbers. */
export function redactPersonal(text: string): string {
  return KINDS.reduce(
    (rest, [kind, pattern, holds = (): boolean => true]) =>
      rest.replace(pattern, (found) => {
        // What follows a number, such as a card's expiry date, can look like one more group of it.
        const ends = [found.length, ...[...found.matchAll(/ /g)].map(({ index }) => index).reverse()];
        const end = ends.find((at) => holds(found.slice(0, at)));
        return end === undefined ? found : maskFor(kind) + found.slice(end);
      }),
    text,
  );
}

function isCard(text: string): boolean {
  const digits = [...text.replace(/\D/g, '')].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return digits.length >= 14 && digits.reduce((sum, digit) => sum + (digit > 9 ? digit - 9 : digit), 0) % 10 === 0;
}

function isIban(text: string): boolean {
  const plain = text.replaceAll(' ', '');
  const digits = [...plain.slice(4), ...plain.slice(0, 4)].map((character) => Number.parseInt(character, 36));
  return plain.length >= 15 && BigInt(digits.join('')) % 97n === 1n;
}
