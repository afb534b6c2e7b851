import { redact, redactLines } from '../core/secrets/redact.ts';
import { withoutServerValues } from '../core/secrets/server-values.ts';

/**
 * Control characters, line breaks, the invisible characters that reorder or hide text, and the first character of
 * what a CI runner would take for a command in its log: `::name` at the start of a line, and `##[` anywhere.
 */
export const UNPRINTABLE =
  /[\p{Cc}\p{Cs}\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff\u{e0000}-\u{e007f}]|:(?=:[A-Za-z])(?<=^\s*:)|#(?=#\[)/gu;

const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Users' text as one line that holds no secret, and that a terminal only shows. */
export function printable(text: string): string {
  return escapeUnprintable(redact(text));
}

/** Users' text of several lines, each safe for a terminal. Tabs stay. */
export function printableLines(text: string): string[] {
  return redactLines(text).map(escapeLine);
}

/** For a line that is redacted already. Tabs stay. */
export function escapeLine(line: string): string {
  return line.split('\t').map(escapeUnprintable).join('\t');
}

/** A whole file is redacted, since an excerpt can hold the middle of a key without the line that gives it away. */
export function quotableLines(path: string, text: string): string[] {
  return redactLines(/\.mdc?$/i.test(path) ? text : withoutServerValues(text));
}

/** For a text that is redacted already, and that a reader must be able to quote. Line breaks and tabs stay. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, unicodeEscape);
}

export function escapeUnprintable(text: string): string {
  return text.replace(UNPRINTABLE, escapeOf);
}

export function escapeOf(character: string): string {
  return SHORT_ESCAPES[character] ?? unicodeEscape(character);
}

/** The notation of JSON, so it is valid inside a JSON string too. */
export function unicodeEscape(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  return units.map((unit) => `\\u${unit}`).join('');
}
