// What was read out of a file quotes it, and so may hold a secret. It is stored under a key that only the file gives.

import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { shortDigest } from '../digest.ts';
import type { Parts } from './by-content.ts';
import { Rows } from './rows.ts';

const CIPHER = 'aes-256-ctr';
const IV_BYTES = 16;
/** Room for the files of other branches and worktrees. */
const SPARE_FILES = 50;

export type StoredParts = [name: string, sealed: string][];

export class SealedParts {
  private readonly rows: Rows<string>;
  /** By the content that they are of, with how many of them are stored. */
  private readonly inUse = new Map<string, { parts: Parts; stored: number }>();

  constructor(stored: StoredParts | undefined) {
    this.rows = new Rows(stored);
  }

  attach(content: string, parts: Parts): void {
    const sealed = this.rows.get(shortDigest(content));
    // Parts point at each other, so stored ones cannot join others.
    if (sealed !== undefined && parts.size === 0)
      for (const [name, part] of unseal(content, sealed)) parts.set(name, part);
    if (!this.inUse.has(content)) this.inUse.set(content, { parts, stored: sealed === undefined ? 0 : parts.size });
  }

  /** Undefined if nothing is new. */
  toStore(): StoredParts | undefined {
    for (const [content, one] of this.inUse) {
      if (one.parts.size > one.stored) this.rows.set(shortDigest(content), seal(content, one.parts));
      one.stored = one.parts.size;
    }
    return this.rows.isChanged ? this.rows.toStore(this.inUse.size + SPARE_FILES) : undefined;
  }
}

function keyOf(content: string): Buffer {
  return hash('sha256', `key ${content}`, 'buffer');
}

function seal(content: string, parts: Parts): string {
  const iv = randomBytes(IV_BYTES);
  return Buffer.concat([iv, createCipheriv(CIPHER, keyOf(content), iv).update(serialize(parts))]).toString('base64');
}

function unseal(content: string, sealed: string): Parts {
  const bytes = Buffer.from(sealed, 'base64');
  const cipher = createDecipheriv(CIPHER, keyOf(content), bytes.subarray(0, IV_BYTES));
  return deserialize(cipher.update(bytes.subarray(IV_BYTES)));
}
