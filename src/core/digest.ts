import { createHash } from 'node:crypto';

/** In hexadecimal. */
export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

/** A name for a record or a file that stands for any text. Stored names depend on it, so it must never change. */
export function digestOf(text: string): string {
  return sha256(text).slice(0, 32);
}
