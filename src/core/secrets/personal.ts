import { lazy } from '../memo.ts';
import { maskFor } from './find.ts';
import { wordFinder } from './word-finder.ts';

const EMAIL =
  /(?<![\p{L}\d_.%+-])[\p{L}\p{M}\d_.%+-]{1,64}(?:@|%40)(?:[\p{L}\p{M}\d-]{1,63}\.){1,8}\p{L}{2,24}(?![\w-])/gu;

/** Each shape needs its checksum or its punctuation, since a bare run of digits is far more often an id or a time. */
const SHAPES: [pattern: RegExp, holds?: (text: string) => boolean][] = [
  [
    /\b(?:[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?|(?![a-f]{2})[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?[a-z\d]{1,3})?)\b/g,
    isIban,
  ],
  [/(?<![\w-])[2-6]\d{3}(?:[ -]?\d){10,15}(?![\w-])/g, isCard],
  [/(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])/g],
  [/(?<![\w.+-])(?:\+[1-9](?:[ .()-]{0,2}\d){7,14}|(?:1[ -])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4})(?![\w-])/g],
  // A national phone number starts with a zero.
  [
    /(?<![\w./+-]|\d:)\(?0[1-9]\d{0,3}\)?(?:(?:[ ./-]{1,3}\d{2,8}){1,4}|\d{5,6})(?![\w:-])/g,
    (text) => digitsIn(text) >= 9 && !DATE.test(text),
  ],
  // Where the zero is left out or two lead abroad, its groups show it. An amount has a currency, a unit or round thousands.
  [
    /(?<![\w.,/+$€£#-]|\d[: ]|[$€£] )(?:00)?\(?[1-9]\d{0,4}\)?(?:[ -]\d{2,8}){1,4}(?![\w:%-]|[.,]\d| \d| ?[$€£]| (?:[A-Z]{3}|[a-z]{3,}s)\b)/g,
    (text) =>
      digitsIn(text) >= 9 &&
      digitsIn(text) <= (text.startsWith('00') ? 15 : 11) &&
      !DATE.test(text) &&
      !/[ -]000$|^\d+-\d+$/.test(text),
  ],
];

const findNames = lazy(() =>
  wordFinder({
    phone: `*phone~, tel, mobile, mob, cell, fax, call, ring, dial, text her, text him, reach~, whatsapp, sms, hotline, landline,
      her number, his number, my number, their number, 's number, ’s number, contact, *telefon~, teléfono~, téléphone~, tél, telefoon~, telemóvel, handy~, rufnummer~,
      mobil~, móvil, celular~, cellulare, portable, puhelin~, tlf, anruf~, erreich~, appel~, llama~, телефон~, тел, звон~, позвон~, τηλέφων~,
      điện thoại, telepon, هاتف, טלפון, फ़ोन, फोन, โทร, 电话, 電話, 手机, 手機, 携帯, 전화, 휴대폰, 연락처`,
    account: `account, accounts, acct, a/c, bank~, iban, sort code, routing, bsb, card, cards, ssn, social security, passport~, insurance,
      national id, ni number, tax id, tax number, *konto~, blz, compte, rib, cuenta~, clabe, conta, conto, *rekening~, tilinumero, számla~, účet, účtu, hesap~,
      *karte~, carte, tarjeta, cartão, cpf, dni, aadhaar, personnummer, счёт~, счет~, рахун~, карта, карты, паспорт~, tài khoản, حساب, חשבון, खाता, 账号, 帳號, 账户,
      帳戶, 卡号, 身份证, 口座, 계좌`,
  }),
);

/** The number of a passport or a licence may start with a capital or two. */
const NUMBER = /(?<![A-Za-z\d_.$€£-])(?:\(|[A-Z]{1,2}(?=\d{6}))?\d(?:[ ./()-]{0,3}\d){5,24}(?![A-Za-z\d_]|-\w)/g;
const DATE = /^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d)(?!\d)/;
/** Versions, network addresses, prices, and spans of years or hours. */
const MEASURE =
  /^\d{1,3}(?:\.\d{1,3}){3}$|^\d+\.\d+$|^\d{1,2}\.\d{1,2}\.\d+$|^(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d$|^\d{1,3}(?: 000)+$|^\d{1,3}0{4,}$/;
const OF_A_THING =
  /\b(?:order|invoice|ticket|issue|build|run|job|commit|parcel|tracking|version)(?: (?:number|no\.?|id))?\W{1,3}$/i;
/** In characters. */
const REACH = 100;

export function redactEmails(text: string): string {
  return text.replace(EMAIL, (found) => (/^git@|@\d(?:x\.[a-z]+$|\.\d)/.test(found) ? found : maskFor('email')));
}

/** Where the text has what could be a phone, card, bank account or identity number: by its shape, or by a word near it. */
export function personalNumberAt(text: string): number | undefined {
  for (const [pattern, holds = (): boolean => true] of SHAPES)
    for (const { 0: found, index } of text.matchAll(pattern)) {
      // What follows a number, such as a card's expiry date, can look like one more group of it.
      const ends = [found.length, ...[...found.matchAll(/ /g)].map((space) => space.index)];
      const isOfAThing = OF_A_THING.test(text.slice(Math.max(index - REACH, 0), index));
      if (
        ends.some((end) => holds(found.slice(0, end))) &&
        !(isOfAThing && (found.startsWith('0') || isGrouped(found)))
      )
        return index;
    }
  for (const { 0: found, index } of text.matchAll(NUMBER)) {
    const before = text.slice(Math.max(index - REACH, 0), index);
    if (DATE.test(found) || MEASURE.test(found) || OF_A_THING.test(before)) continue;
    const names = findNames()(before + text.slice(index, index + found.length + REACH / 2));
    if (names.some(({ kind }) => digitsIn(found) >= (kind === 'phone' ? 7 : 6))) return index;
  }
  return undefined;
}

function digitsIn(text: string): number {
  return text.replace(/\D/g, '').length;
}

/** Nothing but its groups speaks for a phone number. */
function isGrouped(text: string): boolean {
  return /^[\d ]+$/.test(text) && digitsIn(text) <= 11;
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
