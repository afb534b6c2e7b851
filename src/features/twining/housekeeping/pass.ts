// What the passes of housekeeping share.

import type { CheckContext } from '../../../core/check.ts';
import { DAY_MS } from '../../../core/time.ts';
import { stringsOf } from '../../../formats/data.ts';
import type { Row } from '../format/collections.ts';
import type { BoardEntry } from '../format/records.ts';

export const STALE_DAYS = 7;
export const METRICS_DAYS = 30;

/** What lies around a store. Each is looked up only by the passes that need it. */
export interface Surroundings {
  project(): Promise<CheckContext>;
  /** Undefined where git cannot list them, or has only some. */
  branches(): Promise<{ local: string[]; remote: string[] } | undefined>;
}

export interface Aged {
  id: string;
  summary: string;
  scope: string;
  age_days: number;
}

/** Times are compared as strings, as Twining does. One that is not in ISO form is never old. */
export function olderThan(days: number, now: Date): (time: unknown) => boolean {
  const cutoff = new Date(now.getTime() - days * DAY_MS).toJSON() ?? '';
  return (time) => typeof time === 'string' && time < cutoff && /^\d{4}-\d\d-\d\d/.test(time);
}

export function aged(
  { id, summary, scope, timestamp }: Pick<BoardEntry, 'id' | 'summary' | 'scope' | 'timestamp'>,
  now: Date,
): Aged {
  return { id, summary, scope, age_days: Math.floor((now.getTime() - Date.parse(timestamp)) / DAY_MS) || 0 };
}

/** The ids that entries answer or refer to. */
export function namedIn(rows: Row<BoardEntry>[]): Set<string> {
  const named = new Set<string>();
  for (const { value } of rows) if (value.relates_to) for (const id of stringsOf(value.relates_to)) named.add(id);
  return named;
}

export function isResolved({ id, status }: BoardEntry, named: Set<string>): boolean {
  return status === 'resolved' || named.has(id);
}
