import type { CheckOutcome, Files } from '../../../core/check.ts';
import { locate } from '../../../core/snapshot/locate.ts';

export const LOG_FILE = 'REFLECTION_LOG.md';
export const FRAGMENTS = 'reflections/active';
export const ARCHIVE = 'reflections/archive';
export const LOG_PLACES = [LOG_FILE, FRAGMENTS, ARCHIVE];

export function hasLog({ snapshot }: Files): boolean {
  return LOG_PLACES.some((path) => locate(snapshot, path));
}

/** The outcome of a check of the log in a project that has none. */
export const WITHOUT_LOG: CheckOutcome = { observations: [], files: [], skipped: 'no reflection log' };
