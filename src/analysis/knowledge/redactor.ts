import { redactByPlace } from '../../core/secrets/by-place.ts';
import { redactPersonal } from '../../core/secrets/personal.ts';
import { redact } from '../../core/secrets/redact.ts';
import { hasUnknownSecret } from '../../core/secrets/unknown.ts';

/** The text that may leave a harness. Undefined holds the item back. */
export type Redactor = (text: string) => string | undefined;

export const redactForSharing: Redactor = (text) => {
  const masked = redactPersonal(redactByPlace(redact(text)));
  return hasUnknownSecret(masked) ? undefined : masked;
};

/** The families that a redactor has masked. */
export function maskedIn(before: string, after: string): string[] {
  const families = before === after ? [] : [...after.matchAll(/\[REDACTED:([\w-]+)\]/g)];
  return [...new Set(families.map(([, family = '']) => family))];
}
