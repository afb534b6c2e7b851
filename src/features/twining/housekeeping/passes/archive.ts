import { compareText } from '../../../../core/collections.ts';
import type { Draft } from '../draft.ts';
import { isResolved, namedIn } from '../pass.ts';

const OBLIGATIONS = ['need', 'warning', 'question'];

/** All but decisions, what is still open, and the newest of the rest. */
export async function archiveEntries(draft: Draft): Promise<{ count: number; kept_open: number }> {
  const { rows } = await draft.entries();
  const named = namedIn(rows);
  const others = rows.filter(({ value }) => value.entry_type !== 'decision');
  const closed = others.filter(({ value }) => !OBLIGATIONS.includes(value.entry_type) || isResolved(value, named));
  const newestFirst = closed.toSorted(
    ({ value: a }, { value: b }) => compareText(b.timestamp, a.timestamp) || compareText(b.id, a.id),
  );
  const recent = new Set(newestFirst.slice(0, draft.store.retainRecent));
  const going = closed.filter((row) => !recent.has(row));
  await draft.archive(going);
  return { count: going.length, kept_open: others.length - closed.length };
}
