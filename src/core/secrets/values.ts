// What a run of characters could be, going by its looks alone.

import type { Span } from '../text/text-file.ts';
import { isPlaceOrTime, isReference, isWords } from './harmless.ts';

/**
 * `generated` is long and random, `strong` is a password that nobody would say, `chosen` is a word with a digit or a sign in
 * it, and `digits` is a number.
 */
export type Looks = 'generated' | 'strong' | 'chosen' | 'digits';

/** Nothing else is this long without a space. */
const LONGEST = 1000;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
/** Nearly all of a text. It has no digit or sign, and is too short to have been generated. */
const SHORT_WORD = /^[A-Za-z_./-]{0,14}$/;
const SIGN = /[!#$%&*@^?~]/;
/** The group is a run. An address, a mask and whatever parts words in prose, code and markup are no part of one. */
const RUN =
  /[a-z]{2,12}:\/\/[^\s"'`<>)]*|\[REDACTED:[a-z\d-]+\]|([!#-&*+\--9?-Z\\^_a-z~\u00c0-\u024f]+)(==?(?![^\s"'`.,;]))?/g;
const CODE =
  /^\d+&[a-z]|^\?|\w\?\.[a-z]|^[A-Za-z_]+\([a-z_]{2}|\*\.|\$[({]|\[\w-\w|\.\*|&#\d|^[!^#@+]\D*$|\$[A-Z]+_|[/\\]|^--?[a-z]/;
/** Such as `initI18n` and `HostApiRefV2`. */
const NAME_WITH_A_NUMBER = /^(?:[a-z]{3,20})?(?:[A-Z][a-z]{2,20}){0,8}[A-Z]?\d{1,4}[a-z]?(?:[A-Z][a-z]{2,20}){0,8}$/;
const TEMPLATE =
  /^(?:\$\{.*\}|\$\(.*\)|\{\{.*\}\}|<[\w-]+>|\$[A-Z_\d]+|\w+\[\d\])$|REDACTED:|^\*\*[A-Za-z]|\w\]\([\w./]{4}/;
const DASHED_WORDS = /^[a-z]{3,}(?:-[a-z]{3,}){3,}$/;
/** Versions, addresses, amounts with their units, ranges, and references to tickets and lines. */
const MEASURE =
  /^[v^~<>#$€£-]{0,2}\d+(?:[.:x]\d+)+\S{0,12}$|^[~$€£#-]?\d+(?:[-–]\d+)?-?(?:[a-z]{1,2}|%|\+)$|^\d+(?:-[A-Za-z]+)+$|^\d+(?:bits?|days?|min)$|^[A-Z]{1,10}[-#]\d{1,5}$|^#\d+$|^\d{4}-\d\d(?:-\d\d)?$/;
/** Algorithms and protocols, which are named wherever credentials are. */
const TECHNIQUE =
  /(?:^|[-_])(?:sha|md|base|utf|argon|pbkdf|oauth|aes|rsa|ed|x|ipv|http|tls|[hrep]s|pkcs|fido|rfc|iso|wpa|u?int|x?chacha|socks|secp|auth|python)-?v?\d|^\dpassword/i;
const FILE_OR_MEMBER = /^[@.&]?[\w-]+(?:\.[\w-]+)*\.[A-Za-z_]{1,24}(?:[:#]L?[\w-]+)?$/;
const ADDRESS = /^[\w.+-]+@[\w-]+(?:\.[\w-]+)+$|^@?[\w./-]+@(?:v?[\d^~]\d?(?:\.[\dx]+)*|latest|[0-9a-f]{40})$/;

/** Those that start in the given stretch, without the emphasis and full stops around them. `next` is where to go on. */
export function* runsIn(text: string, from = 0, to = text.length): Iterable<Span & { next: number }> {
  for (let next = from; next < to; ) {
    RUN.lastIndex = next;
    const match = RUN.exec(text);
    if (!match || match.index >= to) return;
    next = RUN.lastIndex;
    const [, run = '', padding] = match;
    let [start, end] = [match.index, padding && run.length >= 16 ? next : match.index + run.length];
    while (start < end && '*_'.includes(text.charAt(start))) start++;
    while (end > start && '*.?'.includes(text.charAt(end - 1))) end--;
    // A word that is called like a function is no value.
    yield { start, end: text[next] === '(' && /^[\w.]+$/.test(run) ? start : end, next };
  }
}

export function looksOf(value: string): Looks | undefined {
  if (SHORT_WORD.test(value)) return undefined;
  if (value.length <= LONGEST && /^\d+(?:[- ]\d+)*$/.test(value))
    return value.length < 3 || /^\d{4}-\d\d-\d\d$/.test(value) ? undefined : 'digits';
  if (value.length > LONGEST) return 'generated';
  if (value.length < 6 || isReference(value) || isPlaceOrTime(value) || ADDRESS.test(value)) return undefined;
  if (UUID.test(value) || (/^[\w+/=.-]{16,}$/.test(value) && !FILE_OR_MEMBER.test(value) && isRandom(value)))
    return 'generated';
  if (MEASURE.test(value) || FILE_OR_MEMBER.test(value) || TECHNIQUE.test(value) || CODE.test(value)) return undefined;
  if (DASHED_WORDS.test(value)) return 'chosen';
  const [hasDigit, hasSign] = [/\d/.test(value), SIGN.test(value.replace(/^[@*]+|[!?*]+$|%[\dA-F]{2}/g, ''))];
  if (!/[A-Za-z]/.test(value) || !(hasDigit || hasSign)) return undefined;
  const isMixed = hasDigit && /[a-z]/.test(value) && /[A-Z]/.test(value);
  return value.length >= 8 && isMixed && (hasSign || isRandom(value)) ? 'strong' : 'chosen';
}

/** Generated values switch often between digits, small letters and capitals. */
export function isRandom(value: string): boolean {
  if (/^(?:0x)?[0-9a-f]{20,}$/i.test(value)) return /\d/.test(value) && /[a-f]/i.test(value);
  if (NAME_WITH_A_NUMBER.test(value)) return false;
  const runs = value.match(/\d+|[a-z]+|[A-Z]+/g) ?? [];
  const inWords =
    value.match(/[A-Z][a-z]{3,}|^[a-z]{5,}|(?<![A-Za-z\d])(?:[a-z]{4,}|[A-Z]{5,})(?![A-Za-z\d])/g)?.join('').length ??
    0;
  const leastRuns = value.length / (/\d/.test(value) ? 3.5 : 2.2);
  return runs.length >= leastRuns && inWords * 2.5 < value.length && !isWords(value);
}

/** What a password manager makes. Its brackets and slashes would pass for code, but no code mixes characters so often. */
export function isJumbled(word: string, shortest: number): boolean {
  if (word.length < shortest || word.length > 100 || /[^!-~]/.test(word) || TEMPLATE.test(word)) return false;
  if (/^[\w./:~-]+$/.test(word) && isPlaceOrTime(word)) return false;
  const classes = [/[a-z]/, /[A-Z]/, /\d/, /[^A-Za-z\d]/].filter((it) => it.test(word)).length;
  const runs = word.match(/[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]/g) ?? [];
  const inWords =
    word.match(/[A-Z]?[a-z]{2,}|[A-Z]{3,}/g)?.filter((it) => it.length > 3 && !/[^aeiouy]{4}/i.test(it)) ?? [];
  const isMixed = classes >= 3 || (word.length >= 10 && /[A-Za-z]/.test(word) && /[!#$%&*@^;<>?{]/.test(word));
  return isMixed && runs.length * 2.4 >= word.length && inWords.join('').length * 2 < word.length;
}

export function isUuid(value: string): boolean {
  return UUID.test(value);
}
