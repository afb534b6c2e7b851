import { maskFor } from './find.ts';

/** Each needs its checksum or its punctuation, since a bare run of digits is far more often an id or a time. */
const KINDS: [kind: string, pattern: RegExp, holds?: (text: string) => boolean][] = [
  [
    'email',
    /(?<![\w.%+-])[\w.%+-]{1,64}@(?:[A-Za-z\d-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-])/g,
    (text) => !/^git@|@\d(?:x\.[a-z]+$|\.\d)/.test(text),
  ],
  ['iban', /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b/g, isIban],
  ['credit_card', /(?<![\w-])[2-6]\d{3}(?:[ -]?\d){10,15}(?![\w-])/g, passesLuhn],
  ['ssn', /(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])/g],
  [
    'phone',
    /(?<![\w.+-])(?:\+[1-9](?:[ .()-]{0,2}\d){7,14}|(?:1[ -])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4})(?![\w-])/g,
  ],
];

/** Masks e-mail addresses, and phone, card, social-security and bank account numbers. */
export function redactPersonal(text: string): string {
  return KINDS.reduce(
    (rest, [kind, pattern, holds]) =>
      rest.replace(pattern, (found) => (holds?.(found) === false ? found : maskFor(kind))),
    text,
  );
}

function passesLuhn(text: string): boolean {
  const digits = [...text.replace(/\D/g, '')].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return digits.reduce((sum, digit) => sum + (digit > 9 ? digit - 9 : digit), 0) % 10 === 0;
}

function isIban(text: string): boolean {
  const plain = text.replaceAll(' ', '');
  const digits = [...plain.slice(4), ...plain.slice(0, 4)].map((character) => Number.parseInt(character, 36));
  return BigInt(digits.join('')) % 97n === 1n;
}
