import { hash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { memoByName } from './memo.ts';
import { hideFromGit } from './privacy/checkout.ts';
import { unrecorded } from './recording.ts';
import { CACHE_FOLDER, type StateStore } from './state.ts';
import { namesIfAny } from './stats.ts';
import { DAY_MS } from './time.ts';

const KEPT_MS = 30 * DAY_MS;
const CHECKSUM_BYTES = 20;

/** Removes what nobody has written or touched for 30 days. */
export function removeExpiredIn(folder: string): void {
  for (const name of namesIfAny(folder)) {
    const written = fs.statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - written > KEPT_MS) fs.rmSync(join(folder, name), { recursive: true, force: true });
  }
}

/** Once in a process: a fleet writes thousands of entries. */
const removeExpired = memoByName(removeExpiredIn);

/** Bytes that can be computed again. So nothing here is synced to disk, and no failure is an error. */
export class Cache {
  private readonly folder: string;

  constructor(state: StateStore) {
    this.folder = join(state.folder, CACHE_FOLDER);
  }

  /** Undefined for a damaged entry too, such as one that a power cut has shortened. */
  read(name: string): Buffer | undefined {
    return attempt(() => {
      const stored = fs.readFileSync(join(this.folder, name));
      const bytes = stored.subarray(0, -CHECKSUM_BYTES);
      return checksumOf(bytes).equals(stored.subarray(-CHECKSUM_BYTES)) ? bytes : undefined;
    });
  }

  remove(name: string): void {
    attempt(() => fs.rmSync(join(this.folder, name), { force: true }));
  }

  write(name: string, bytes: Buffer): void {
    const draft = join(this.folder, `${name}.${process.pid}`);
    attempt(() => {
      fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      // It looks at every entry, which one that is only renewed should not pay for.
      if (!fs.existsSync(join(this.folder, name))) removeExpired(this.folder);
      hideFromGit(this.folder);
      fs.writeFileSync(draft, bytes, { mode: 0o600 });
      fs.appendFileSync(draft, checksumOf(bytes));
      fs.renameSync(draft, join(this.folder, name));
    });
  }

  /** Of the entries whose names start so, keeps the newest that fit both limits. */
  limit(prefix: string, most: { entries: number; bytes: number }): void {
    attempt(() => {
      const entries = fs.readdirSync(this.folder).flatMap((name) => {
        const stats = name.startsWith(prefix) && fs.statSync(join(this.folder, name), { throwIfNoEntry: false });
        return stats ? { name, stats } : [];
      });
      let bytes = 0;
      for (const [at, { name, stats }] of entries.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).entries()) {
        bytes += stats.size;
        if (at >= most.entries || bytes > most.bytes) this.remove(name);
      }
    });
  }
}

/** It shows damage, not forgery, so SHA-1 will do. */
function checksumOf(bytes: Buffer): Buffer {
  return hash('sha1', bytes, 'buffer');
}

/** Reading works without a state folder, and no result depends on what the cache holds. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return unrecorded(work);
  } catch {
    return undefined;
  }
}
