import { hash } from 'node:crypto';

/** In hexadecimal. */
export function sha256(data: string | Uint8Array): string {
  return hash('sha256', data);
}

/** A name for a record or a file that stands for any text. Stored names depend on it, so it must never change. */
export function digestOf(text: string): string {
  return sha256(text).slice(0, 32);
}

/** Quick and short, for the keys of a cache with thousands of rows. */
export function shortDigest(data: string | Uint8Array): string {
  return hash('sha256', data, 'base64').slice(0, 16);
}
