// Fitted by least squares to the mean of two public tokenizers. docs/measurements.md has the errors of the estimate.
const PER_WORD = 0.6;
const PER_LETTER = 0.08;
const PER_DIGIT = 1.12;
const PER_MARK = 0.92;
const PER_LINE_BREAK = 1.27;
const PER_IDEOGRAPH_OR_KANA = 0.91;
const PER_HANGUL = 1.24;
const PER_CYRILLIC = 0.45;
const PER_OTHER = 0.84;

/** Tokenizers merge a run of one mark, such as the rule under a table's header, into pieces of about this length. */
const MARKS_IN_A_TOKEN = 32;

const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;

/** An estimate of how many tokens a model reads this text as. The estimates of whole lines add up, but for rounding. */
export function tokensIn(text: string): number {
  let tokens = 0;
  for (let at = 0, previous = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    tokens += weightOf(code, previous);
    previous = code;
  }
  return Math.ceil(tokens);
}

function weightOf(code: number, previous: number): number {
  if (isLetter(code)) return isLetter(previous) ? PER_LETTER : PER_LETTER + PER_WORD;
  if (code === 10) return previous === 10 ? 0 : PER_LINE_BREAK;
  if (code <= 32) return 0;
  if (code >= 48 && code <= 57) return PER_DIGIT;
  if (code >= 0x400 && code <= 0x52f) return PER_CYRILLIC;
  if ((code >= 0x3040 && code <= 0x30ff) || (code >= 0x3400 && code <= 0x9fff)) return PER_IDEOGRAPH_OR_KANA;
  if (code >= 0xac00 && code <= 0xd7af) return PER_HANGUL;
  if (code === previous) return 1 / MARKS_IN_A_TOKEN;
  return code < 128 ? PER_MARK : PER_OTHER;
}
