import type { BigIntStats } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { digest, fileContent, statsOf } from './disk.ts';
import type { Step } from './step.ts';

const LARGE_BYTES = 4 * 1024 * 1024;
const MOST_KEPT = 64;
/** Two writes within one tick of a file system's clock leave the same time. Some count whole seconds, or two. */
const [TICK_MS, COARSE_TICK_MS] = [20, 2000];
/** As bytes, a stamp takes half the memory of its digits, and less time to make. */
const STAMP = new BigInt64Array(5);
const STAMP_BYTES = Buffer.from(STAMP.buffer);

const known = new Map<string, { stamp: string; sha256: string }>();

/**
 * Of the first `size` bytes. A run looks at each file several times, some of them while other programs wait. So a large
 * file is read again only if its change time has moved, which no program can set.
 */
export async function hashOfFile(file: string, size: number): Promise<string> {
  const before = size < LARGE_BYTES ? undefined : lookAt(file, size);
  const kept = before && known.get(file);
  if (kept && kept.stamp === before.stamp) return kept.sha256;
  const wait = before ? Math.min(before.settledAt - Date.now(), COARSE_TICK_MS) : 0;
  if (wait > 0 && wait <= TICK_MS) await setTimeout(wait);
  const { sha256 } = await digest(fileContent(file, size));
  if (known.size >= MOST_KEPT) known.clear();
  if (before && wait <= TICK_MS && lookAt(file, size)?.stamp === before.stamp)
    known.set(file, { stamp: before.stamp, sha256 });
  return sha256;
}

/** Saving an original as a link moves the change time. This catches up before any owner's lock is taken. */
export async function hashLargeFiles(steps: Step[]): Promise<void> {
  for (const { file, before } of steps) {
    if (before?.kind === 'file' && before.size >= LARGE_BYTES && statsOf(file)?.isFile())
      await hashOfFile(file, before.size);
  }
}

function lookAt(file: string, size: number): { stamp: string; settledAt: number } | undefined {
  const stats = statsOf(file);
  return stats?.isFile() ? { stamp: `${size} ${stampOf(stats)}`, settledAt: settledAt(stats) } : undefined;
}

/** Differs after any change to the file that is made once it has settled. */
export function stampOf({ dev, ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  STAMP.set([dev, ino, size, mtimeNs, ctimeNs]);
  return STAMP_BYTES.toString('latin1');
}

/** From when on a write would give the file another change time. */
export function settledAt({ ctimeNs, ctimeMs }: BigIntStats): number {
  return Number(ctimeMs) + (ctimeNs % 1_000_000_000n === 0n ? COARSE_TICK_MS : TICK_MS);
}
