import type { Files } from '../../../core/check.ts';
import { compareText } from '../../../core/collections.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { Reader } from '../../../documents/reader.ts';
import { daysIn, daysSince } from '../../../formats/dates.ts';
import { valueIn } from '../../../formats/harness-md/fields.ts';
import { readSettingsOf } from '../../../formats/harness-md/harness.ts';
import { everyEntry, logOf, type Reflection } from './log.ts';

export interface ReadOptions {
  all?: boolean;
  includeArchived?: boolean;
  about?: string;
  maxBytes?: number;
}

export interface Selection {
  entries: Reflection[];
  /** How many entries there were to choose from. */
  total: number;
  /** The newest `count` entries and all of the last `days` are read. Undefined with `all`. */
  bound: { count: number; days: number } | undefined;
  /** How many of the chosen entries did not fit the size budget. */
  overBudget: number;
}

const DEFAULT_BOUND = { count: 50, days: 90 };

/** Every reader of the log goes through here, so that none puts more into an agent's context than the project allows. */
export async function selectEntries(
  context: Files & { now: Date },
  { all, includeArchived, about, maxBytes }: ReadOptions,
): Promise<Selection> {
  const pool = newestFirst(includeArchived ? await everyEntry(context) : (await logOf(context)).active);
  const bound = all ? undefined : await boundOf(context);
  let chosen = pool;
  if (about !== undefined) {
    const { rankByRelevance } = await import('../../../documents/similarity/relevance.ts');
    chosen = rankByRelevance(pool, ({ key }) => key.replace(/\*\*[^*\n]{1,40}(?:\*\*:|:\*\*)/g, ''), about).slice(
      0,
      bound?.count,
    );
  } else if (bound) {
    const newest = new Set(pool.filter(({ isArchived }) => !isArchived).slice(0, bound.count));
    chosen = pool.filter(
      (entry) =>
        entry.isArchived ||
        newest.has(entry) ||
        (entry.date !== undefined && daysSince(entry.date, context.now) <= bound.days),
    );
  }
  const entries = maxBytes === undefined ? chosen : within(chosen, maxBytes);
  return { entries, total: pool.length, bound, overBudget: chosen.length - entries.length };
}

/** Of one day's entries, the one that was written later is the newer. Undated ones come last. */
export function newestFirst(entries: Reflection[]): Reflection[] {
  return entries.toReversed().sort((a, b) => compareText(b.date ?? '', a.date ?? ''));
}

async function boundOf(context: Files): Promise<{ count: number; days: number }> {
  const harness = await harnessOf(context, new Reader(context));
  const settings = harness ? readSettingsOf(harness) : [];
  const count = /\d+/.exec(valueIn(settings, 'bounded entry count'))?.[0];
  return {
    count: Number(count ?? DEFAULT_BOUND.count),
    days: daysIn(valueIn(settings, 'bounded day window')) ?? DEFAULT_BOUND.days,
  };
}

/** Whole entries only, up to the first that does not fit. */
function within(entries: Reflection[], maxBytes: number): Reflection[] {
  let room = maxBytes;
  const cut = entries.findIndex(({ main }) => {
    room -= Buffer.byteLength(main.file.slice(main));
    return room < 0;
  });
  return cut === -1 ? entries : entries.slice(0, cut);
}
