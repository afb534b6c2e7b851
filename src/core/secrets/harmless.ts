// Tells the values that only stand where a secret could stand from those that may be one.

const REFERENCE =
  /^(?:\$[{(]|\$(?:[A-Za-z_]+|[A-Z_]+\d{1,2})\b|\$env:|%\w+%|%[(s]|[<{]|\[.*\]$|#\{|(?:process|os|import\.meta)\.)/;
const EXPRESSION = /^[A-Za-z_.]+(?:\((?:$|\)|[A-Za-z_.]+[,)]?$)|\[$|<[A-Za-z]+>?$)|^&?[\w.]+\{$/;
const PLACEHOLDER = /example|placeholder|change-?_?me|redacted|your[-_ ]|x{5}|\*{3}|\.{3}|…|12345678|abcdefgh/i;
const TIMESTAMP = /^\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?$/;
const HASH_OR_UUID = /^(?:sha\d+(?:-[A-Za-z0-9+/=]+|:[0-9a-f]+)|[0-9a-f-]+)$/i;
const WORD_PART = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g;
const SAYABLE = /^[A-Z]{2,4}$|.[aeiouy]|[AEIOUaeiou][a-z]/;
const CAMEL_CASE = /^[A-Za-z][a-z]+(?:[A-Z][a-z]+|[A-Z]{2,4}(?=[A-Z][a-z]|$))+$/;
/** Random letters pass for words by their shape once in a thousand, and next to never with one of these among them. */
const COMMON_IN_NAMES =
  /^(?:[gs]et|put|add|has|use|new|run|can|try|map|for|and|not|all|from|with|read|load|save|make|find|init|send|sign|check|parse|fetch|build|write|create|keys?|api|auth|token|secret|pass|cred|cert|env|url|uri|app|user|name|path|file|dir|list|data|type|host|config|client|server|status|error)$/i;
const SYMBOL = /[!-+;-@[-^`{-~]/;
const LONGEST_PHRASE = 300;
/** In random letters the case changes after about two. */
const LEAST_MEAN_PART = 2.75;

/** Pieces of the keys that vendors print in their documentation and build into their emulators. */
const PUBLISHED = ['4eC39HqLyjW', 'Eby8vdM02xNOcq', 'ABC-DEF1234', 'AAHdqTcvCH1v', '16C7e42F292c', 'QWxhZGRpbjpv'];

/** Code or a template that says where the value comes from. */
export function isReference(value: string): boolean {
  return REFERENCE.test(value) || EXPRESSION.test(value);
}

export function isExample(value: string): boolean {
  return PLACEHOLDER.test(value) || /(.)\1{9}/.test(value) || PUBLISHED.some((piece) => value.includes(piece));
}

export function isHashOrUuid(value: string): boolean {
  return HASH_OR_UUID.test(value);
}

export function isPlaceOrTime(value: string): boolean {
  if (TIMESTAMP.test(value) || /^(?:[a-z]+:\/\/|\.{1,2}\/|~\/|\/[a-z]{2,12}\/[a-z]{2,12}\/|[A-Z]:\\)/.test(value))
    return true;
  return value.includes('/') && (/\.[a-z]{1,5}(?::\d+)?$/.test(value) || isWords(value));
}

/** Prose, a path or an identifier in any case style, as opposed to random characters. */
export function isWords(value: string): boolean {
  if (value.length > LONGEST_PHRASE || SYMBOL.test(value)) return false;
  const segments = value.split(/[^A-Za-z\d]+/);
  // One or two may be short codes, such as `v2` and `e2e`. More of them make a licence key.
  const odd = segments.filter((segment) => !isWord(segment));
  return odd.length <= 2 && odd.every((segment) => segment.length <= 4);
}

function isWord(segment: string): boolean {
  const letters = segment.replace(/\d{1,4}$/, '');
  const parts = letters.match(WORD_PART) ?? [];
  if (CAMEL_CASE.test(letters) && areWordsAndAbbreviations(parts)) return true;
  if (/\d|[^aeiouy]{7}/i.test(letters)) return false;
  if (parts.length <= 1) return letters.length <= 24;
  return letters.length > parts.length * 3.3 - 1 && parts.every((part) => SAYABLE.test(part));
}

/** The parts of a name such as `getSshKeyStatus`: at least half are words, one is a common one, and the others are short. */
function areWordsAndAbbreviations(parts: string[]): boolean {
  const isSpoken = (part: string): boolean =>
    /[a-z]/.test(part) && /[aeiouy]/i.test(part) && !/[^aeiouy]{4}|q(?!u)/i.test(part);
  const others = parts.filter((part) => !isSpoken(part));
  return (
    parts.length >= 3 &&
    parts.some((part) => COMMON_IN_NAMES.test(part)) &&
    parts.join('').length >= parts.length * LEAST_MEAN_PART &&
    others.length * 2 <= parts.length &&
    others.every((part) => part.length <= 5) &&
    others.filter((part) => !/[a-z]/.test(part)).length <= 1
  );
}
