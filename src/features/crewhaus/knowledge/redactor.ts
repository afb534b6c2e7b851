import { unique } from '../../../core/collections.ts';
import { findShapes } from '../../../core/secrets/find.ts';
import { personalNumberAt, redactEmails } from '../../../core/secrets/personal.ts';
import { hasUnknownSecret, unnamedPasswordAt } from '../../../core/secrets/unknown.ts';

/** Why a text is not shared. It never quotes the text. */
export interface Doubt {
  reason: string;
}

/** The text that may leave a harness. */
export type Redactor = (text: string) => string | Doubt;

/** Only an e-mail address is masked. Where a credential ends is a guess, and what stands around it may be half of it. */
export const redactForSharing: Redactor = (text) => {
  // Wide digits and invisible characters read as the plain text does.
  const plain = text.normalize('NFKC').replace(/[\u00ad\u200b-\u200d\u2060]/g, '');
  const masked = redactEmails(plain);
  const doubt = (what: string, where: string, at: number): Doubt => ({
    reason: `${where.trim().includes('\n') ? `line ${where.slice(0, at).split('\n').length}` : 'it'} may hold ${what}`,
  });
  const [secret] = findShapes(plain);
  if (secret) return doubt('a credential', plain, secret.start);
  if (hasUnknownSecret(masked)) return { reason: 'it may hold a secret of an unknown kind' };
  const password = unnamedPasswordAt(masked);
  if (password !== undefined) return doubt('a credential', masked, password);
  const number = personalNumberAt(masked);
  return number === undefined ? redactEmails(text) : doubt('a phone, account or identity number', masked, number);
};

/** The families that a redactor has masked. */
export function maskedIn(before: string, after: string): string[] {
  const families = before === after ? [] : [...after.matchAll(/\[REDACTED:([\w-]+)\]/g)];
  return unique(families.map(([, family = '']) => family));
}
