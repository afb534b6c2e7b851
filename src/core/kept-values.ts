import type { Cache } from './cache.ts';
import type { KeptValues } from './check.ts';
import { digestOf } from './digest.ts';

/** Set by the build. Without it, nothing tells whose values they are, so none is kept. */
declare const BUILD_ID: string | undefined;

const VERSION = 1;
const LIMITS = { entries: 1000, bytes: 64 * 1024 * 1024 };

export class CachedValues implements KeptValues {
  constructor(
    private readonly cache: Cache,
    /** Whose values they are, such as a project's root. */
    private readonly owner: string,
    /** Entries of one sort share the limits, and push out no others. */
    private readonly sort: 'value' | 'content' = 'value',
  ) {}

  read<Value>(key: unknown): Value | undefined {
    const name = this.nameOf(key);
    const stored = name === undefined ? undefined : this.cache.read(name);
    return stored && JSON.parse(stored.toString());
  }

  write(key: unknown, value: object): void {
    const name = this.nameOf(key);
    if (name === undefined) return;
    const bytes = Buffer.from(JSON.stringify(value));
    // It would push out all the others, and then itself.
    if (bytes.length > LIMITS.bytes / 2) return;
    this.cache.write(name, bytes);
    this.cache.limit(`${this.sort}-`, LIMITS);
  }

  private nameOf(key: unknown): string | undefined {
    if (typeof BUILD_ID === 'undefined') return undefined;
    // An older Node need not read what a newer one has serialised, and knows other letters.
    return `${this.sort}-${digestOf(JSON.stringify([VERSION, BUILD_ID, process.version, this.owner, key]))}`;
  }
}
