import type { Row } from '../../format/collections.ts';
import type { BoardEntry } from '../../format/records.ts';
import type { Draft } from '../draft.ts';
import { type Aged, aged, isResolved, namedIn } from '../pass.ts';

/** From the oldest. */
export async function warningsOf(
  draft: Draft,
): Promise<{ row: Row<BoardEntry>; item: Aged & { resolved: boolean } }[]> {
  const { rows } = await draft.entries();
  const named = namedIn(rows);
  return rows
    .filter(({ value }) => value.entry_type === 'warning')
    .map((row) => ({ row, item: { ...aged(row.value, draft.now), resolved: isResolved(row.value, named) } }))
    .sort((a, b) => b.item.age_days - a.item.age_days);
}
