// Whether what a text gives to a credential's name outright could be its value. Here plain words will do.

import type { Suspect } from './beside.ts';
import { type Given, givenTo, valueAt } from './given.ts';
import { isExample, isPlaceOrTime, isReference, isWords } from './harmless.ts';
import { type Name, type NameKind, namesIn } from './names.ts';
import { isJumbled, isUuid, looksOf } from './values.ts';

const USER_AND_SLASH =
  /(?:(?: as| with| als| mit| is| ist| est| es| are|:) [`"']?[\w.@-]{2,60}[`"']?(?: ?\/ ?|:| and (?=\S+$))|^[^(]*?[\w`"'] \/ (?=\S+\.?$))(?=[^\s/])/;
/** What lets a password follow its name with no sign or verb between. */
const LEADS_UP = /(?:\b(?:user(?:name)?|login) \S+,? (?:and )?|\b(?:with|using|mit|avec|con) (?:the )?|--)$/i;
/** Says where a password is, or what was done to it. */
const POINTS =
  /^(?:in|on|at|see|ask|use|from|under|inside|kept|sent|held|set|read|reset|shown|given|known|chosen|hidden|taken|written|not|never|only|always|\w{2,}[^\We]ed)(?![^\s,.:;?)])/i;
/** A small word, an adverb or a participle that starts a longer statement, or a word for a password's state or type. */
const DESCRIBES =
  /^(?:\S{1,2}|the|and|for|any|all|too|one|its|our|per|via|you|his|her|der|die|das|eine?|une?|les|los|with|your|when|then|same|also|must|will|case|enter|nicht|dans|\w{3,}(?:ing|ly|[ai]ble)) |^(?:this|that|what|whatever|which|here|there|none|null|true|false|yes|empty|blank|wrong|right|(?:in)?valid|(?:in)?correct(?! \w+ \w)|missing|optional|mandatory|weak|strong|long|short|private|unique|different|case-\w+|string|str|text|manager|policy|field|prompt|auth\w*|hash\w*)(?![^\s,.:;?)])/i;
const SURELY_A_KEY =
  /(?:api|access|auth|secret|private|client|app|bot|master|signing|encryption|licen[cs]e|webhook)[-_ ]?(?:key|token|secret)$/i;
const PLAIN_WORDS = /^[^\s\d!-/:-@[-`{-~][^(){}[\]=<>|`]{3,}$/;
/** Inline code with a program and an argument, as after the label "Create API key:". No key or token has a space. */
const COMMAND = /^`[a-z]+(?:[-_][a-z]+)* -{0,2}[a-z]/;
const IDENTIFIER = /^[A-Z\d]+(?:_[A-Z\d]+)+\b|^\w+\??\.\w/;

export function valuesStated(text: string, name: Name): Suspect[] {
  const { kind, start, end } = name;
  if (kind === 'login') {
    const [sentence = ''] = text.slice(end, end + 120).split(/\n|\. /, 1);
    const pair = USER_AND_SLASH.exec(sentence);
    const value = pair && valueAt(text, end + pair.index + pair[0].length);
    return value ? judged(text, 'password', value.isQuoted ? value : firstWordOf(text, value)) : [];
  }
  const [before, after] = [text.slice(Math.max(start - 60, 0), start), text.slice(start, end + 5)];
  const values = givenTo(text, name);
  const next = values.length === 0 && text[end] === ' ' ? valueAt(text, end + 1) : undefined;
  if (
    next &&
    (next.isQuoted || (kind !== 'key' && (LEADS_UP.test(before) || /^\d{4,}$/.test(text.slice(next.start, next.end)))))
  )
    values.push(next);
  // People make up the secrets of their settings, too.
  const isSetting =
    kind === 'key' &&
    (/^secret"?(?: ?= ?|: | for | of )/i.test(after) ||
      (/^secret is/.test(after) && !/\b(?:the|a|no) $/i.test(before)) ||
      (/[A-Z]_$/.test(before) && /^[A-Z]+=/.test(after)));
  const isMadeUp = (value: Given): boolean => isSetting || (kind === 'key' && isAssignedToKey(text, name, value));
  return values.flatMap((value) => judged(text, isMadeUp(value) ? 'password' : kind, value));
}

/** As in `api_key => "plain-words"`. A bare "key" is mostly that of a map, and a bare "token" needs the quotes. */
function isAssignedToKey(text: string, name: Name, { start, end, isQuoted }: Given): boolean {
  if (!/^["'`*\]]{0,3} *(?:=>|:=|[=:]) *["'`]?$/.test(text.slice(name.end, start))) return false;
  const upToName = text.slice(Math.max(name.start - 12, 0), name.end);
  if (/ (?:key|token)$/i.test(upToName) && COMMAND.test(text.slice(start - 1, end))) return false;
  if (isQuoted && /(?:token|secret)$/i.test(upToName)) return true;
  return SURELY_A_KEY.test(upToName) && (isQuoted || !/\s/.test(text.slice(start, end)));
}

/** Anywhere on the line of a password's name. */
export function jumbledWordsNear(text: string, { kind, start, end }: Name): Suspect[] {
  if (kind !== 'password' && kind !== 'phrase') return [];
  const [before, after] = [text.slice(Math.max(start - 100, 0), start), text.slice(end, end + 140)];
  const from = start - before.length + before.lastIndexOf('\n') + 1;
  const line = text.slice(from, end + after.search(/\n|$/));
  return [...line.matchAll(/[^\s"'`]{10,}/g)].flatMap(({ 0: word, index }) => {
    const isOdd =
      /[a-z]/.test(word) &&
      /[A-Z]/.test(word) &&
      /[!#$%&*@^;<>?{}[\]]/.test(word) &&
      !/[a-z]{5}/.test(word) &&
      isJumbled(word, 10);
    const span = { start: from + index, end: from + index + word.length };
    return isOdd && (span.end <= start || span.start > end) ? [{ ...span, isClear: false }] : [];
  });
}

function firstWordOf(text: string, value: Given): Given {
  return { ...value, end: value.start + text.slice(value.start, value.end).search(/[\s"'`]|$/) };
}

function judged(text: string, kind: NameKind, given: Given): Suspect[] {
  const { start, end, isQuoted } = given;
  // What ends a clause may as well be a character of the password.
  const [spaced = ''] = isQuoted
    ? [text.slice(start, end)]
    : text.slice(start, start + 101).split(/[\s"'`]|;[\w ]{3,20}=/, 1);
  const word = spaced.replace(/[.,;]$/, '');
  const isOdd = kind !== 'key' && isJumbled(word, isQuoted ? 3 : 4);
  return [
    ...judgedAsClause(text, kind, given),
    ...(isOdd ? [{ start, end: start + word.length, isClear: false }] : []),
  ];
}

function judgedAsClause(text: string, kind: NameKind, given: Given): Suspect[] {
  const first = firstWordOf(text, given);
  const [whole, word] = [text.slice(given.start, given.end), text.slice(first.start, first.end)];
  if (whole.startsWith('[REDACTED:') || isReference(word) || isPlaceOrTime(word)) return [];
  const looks = looksOf(word.replace(/[)\]}]+$/, ''));
  const short = given.isQuoted ? given : first;
  const suspect = ({ start, end }: Given, isClear = false): Suspect[] => [{ start, end, isClear }];
  if (looks === 'generated' || looks === 'strong') return suspect(short, !isUuid(word));
  if (kind === 'key') {
    const isOdd = looks === 'digits' || (looks === 'chosen' && (!isWords(word) || !/\d/.test(word)));
    return isOdd && word.length >= 8 && !isExample(word) ? suspect(short) : [];
  }
  const digits = /^\d+(?:[- ]\d+)*(?![\w.-]| [a-z]{3,}s\b)/.exec(whole)?.[0] ?? '';
  if (digits.length >= 3) return suspect({ ...given, end: given.start + digits.length });
  if (looks === 'chosen' || (/\d/.test(word) && /^[A-Za-z\d]{4,5}$/.test(word) && !/^\d+$/.test(word)))
    return suspect(short);
  return kind !== 'code' && couldBeSaid(whole, kind, given.isQuoted) ? suspect(given, kind === 'phrase') : [];
}

/** "Sunshine" could be a password, and "required" or "kept in the vault" could not. */
function couldBeSaid(words: string, kind: NameKind, isQuoted: boolean): boolean {
  if (!PLAIN_WORDS.test(words) || IDENTIFIER.test(words) || /your[-_ ]|xxx|\.{3}|…/i.test(words)) return false;
  // "Password: Enter a password" is the label of a form.
  if (namesIn(words).some(({ start, end }) => end === words.length && /^$| $/.test(words.slice(0, start))))
    return false;
  if (isQuoted) return true;
  return !POINTS.test(words) && ((kind === 'phrase' && words.split(' ').length > 3) || !DESCRIBES.test(words));
}
