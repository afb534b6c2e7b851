import { createHash } from 'node:crypto';

/** A name for a record or a file that stands for any text. Stored names depend on it, so it must never change. */
export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}
