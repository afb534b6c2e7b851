import type { Finding } from '../finding.ts';
import { isExample, isHashOrUuid, isPlaceOrTime, isWords } from './harmless.ts';
import { redact } from './redact.ts';
import { looksOf, runsIn } from './values.ts';

export const WITHHELD = '[WITHHELD: may hold a secret]';
const LONG_RUN = /[A-Za-z0-9+_-]{32,}/g;
/** What is typed in, or is paired with a well-known account: "type admin and then …", "root / …". */
const BEFORE_A_PASSWORD =
  /(?:(?:(?<!\b(?:the|a|of|its|to) )\b(?:type|enter|tippe|tapez|saisissez|escribe|digite)(?: in)?|\bkey in)(?: \S+(?:,| and|,? (?:and )?then| followed by))? |\b(?:admin\w*|root|guest|superuser)["'`]?(?: ?[/:] ?|,? (?:(?:and|then|with|followed by|und|dann|mit|et|puis|avec|y|luego|con|e|com) ){1,2}))["'`]?$/i;
/** In random text, capitals, small letters and digits take turns more often than in any name. */
const LEAST_TURNS = 0.45;

/** Whether a long random run outlasts redaction. It may be a secret of a shape that we do not know. */
export function hasUnknownSecret(text: string): boolean {
  // Redaction makes no run longer, and most texts have none.
  if (!/[\w+/=-]{32}/.test(text)) return false;
  const rest = redact(text).replace(/\bsha\d+-[A-Za-z0-9+/=]+/g, '');
  // A slash is a character of base64 and also separates the parts of a path, so both readings are tried.
  const runs = [...(rest.match(LONG_RUN) ?? []), ...(rest.match(/[A-Za-z0-9+/]{40,}/g) ?? [])];
  return runs.some(
    (run) => isRandom(run) && !isHashOrUuid(run) && !isWords(run) && !isPlaceOrTime(run) && !isExample(run),
  );
}

/**
 * The offset of a word that looks like a password, though no name of a credential is near. Many ids look the same, so
 * reports do not redact it.
 */
export function unnamedPasswordAt(text: string): number | undefined {
  for (const { start, end } of runsIn(text)) {
    const word = text.slice(start, end);
    const isMixed = /[a-z]/.test(word) && /[A-Z]/.test(word) && /\d/.test(word) && !/^0x|[-_./]/.test(word);
    if (isMixed && ['strong', 'generated'].includes(looksOf(word) ?? '')) return start;
    const isChosen = /^[A-Za-z][A-Za-z\d!#$%&*@]+$/.test(word) && looksOf(word) === 'chosen';
    if (isChosen && BEFORE_A_PASSWORD.test(text.slice(Math.max(start - 60, 0), start))) return start;
  }
  return undefined;
}

function isRandom(run: string): boolean {
  const word = run.replace(/[0-9a-f]{7,}/g, '');
  const turns = word.match(/[A-Z]+|[a-z]+|\d+/g)?.length ?? 0;
  return word.length >= 24 && /[A-Z]/.test(word) && /[a-z]/.test(word) && turns >= word.length * LEAST_TURNS;
}

/** For text that leaves the machine: redacted, or else held back whole. */
export function textOrWithheld(text: string): string {
  return hasUnknownSecret(text) ? WITHHELD : redact(text);
}

/** A whole line of the user's reaches logs and models, so a word that only looks like a password withholds it too. */
export function mayShowLine(line: string): boolean {
  return !hasUnknownSecret(line) && unnamedPasswordAt(line) === undefined;
}

export function lineOrWithheld(line: string): string {
  return mayShowLine(line) ? redact(line) : WITHHELD;
}

/** For text that leaves the machine. Such a finding is named by its id and line only. */
export function withheldIfUnsafe<Found extends Finding>(finding: Found): Found {
  const { id, file, subject, message, suggestion, cause, evidence } = finding;
  const texts = [
    file,
    subject,
    message,
    suggestion,
    cause,
    ...evidence.flatMap(({ text, commit }) => [text, commit?.subject]),
  ];
  if (!texts.some((text) => text !== undefined && hasUnknownSecret(text))) return finding;
  return {
    ...finding,
    file: hasUnknownSecret(file) ? 'withheld' : file,
    subject: '',
    message: `finding ${id} is withheld, since its text may hold a secret`,
    evidence: [],
    suggestion: undefined,
    cause: undefined,
    fix: undefined,
  };
}
