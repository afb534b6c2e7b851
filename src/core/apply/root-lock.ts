import { join } from 'node:path';
import { statsIfAny } from '../stats.ts';

/** The folder that a run makes in each of its roots. */
export const ROOT_LOCK = '.harness-gc.lock';

/** The default of proper-lockfile, which other programs judge these locks by too. */
export const STALE_MS = 10_000;

export function hasFreshLock(root: string): boolean {
  return Math.abs(Date.now() - (statsIfAny(join(root, ROOT_LOCK))?.mtimeMs ?? 0)) < STALE_MS;
}
