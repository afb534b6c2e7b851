import { compareText } from '../../../core/collections.ts';
import { stemOf } from '../../../core/paths.ts';
import { indexRowOf } from '../../../formats/twining/records.ts';
import type { Draft } from '../draft.ts';

export interface IndexRepair {
  orphans_found: number;
  orphan_ids: string[];
  repaired: number;
  skipped_invalid: number;
}

/** Lists the decisions that have a file and no row. An index that is no JSON is built anew from the files. */
export async function repairIndex(draft: Draft): Promise<IndexRepair> {
  const [files, index] = await Promise.all([draft.decisions(), draft.index()]);
  const rows = index.shelf.failure?.code === 'malformed-file' ? [] : index.rows;
  const listed = new Set(rows.map(({ value }) => value.id));
  const valid = files.rows.map(({ value }) => value).filter(({ id }) => !listed.has(id));
  const invalid = files.shelf.damage.map(({ file }) => stemOf(file)).filter((id) => !listed.has(id));
  for (const decision of valid) index.add(indexRowOf(decision));
  if (valid.length > 0) index.sort((a, b) => compareText(a.id, b.id));
  const ids = [...valid.map(({ id }) => id), ...invalid].sort();
  return { orphans_found: ids.length, orphan_ids: ids, repaired: valid.length, skipped_invalid: invalid.length };
}
