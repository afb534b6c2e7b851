import { compareText } from '../../../../core/collections.ts';
import { stemOf } from '../../../../core/paths.ts';
import { indexRowOf } from '../../format/records.ts';
import type { Draft } from '../draft.ts';

export interface IndexRepair {
  orphans_found: number;
  orphan_ids: string[];
  repaired: number;
  skipped_invalid: number;
}

/** The repair of an index that is no JSON. Undefined for any other. */
export async function rebuildIndex(draft: Draft): Promise<IndexRepair | undefined> {
  const { failure } = (await draft.index()).collection;
  if (failure?.code !== 'malformed-file') return undefined;
  const repair = await repairIndex(draft);
  if (repair.repaired > 0) draft.notes.add(`${failure.message} The repair builds it anew from the decision files.`);
  return repair;
}

/** Adds a row for each decision that has only a file. An index that is no JSON is built anew from the files. */
export async function repairIndex(draft: Draft): Promise<IndexRepair> {
  const [files, index] = await Promise.all([draft.decisions(), draft.index()]);
  const rows = index.collection.failure?.code === 'malformed-file' ? [] : index.rows;
  // A row that lacks a field is still a row, so no second one is added for its decision.
  const listed = new Set([...rows.map(({ value }) => value.id), ...index.collection.damage.map(({ item }) => item)]);
  const valid = files.rows.map(({ value }) => value).filter(({ id }) => !listed.has(id));
  const invalid = files.collection.damage.map(({ file }) => stemOf(file)).filter((id) => !listed.has(id));
  for (const decision of valid) index.add(indexRowOf(decision));
  if (valid.length > 0) index.sort((a, b) => compareText(a.id, b.id));
  const ids = [...valid.map(({ id }) => id), ...invalid].sort();
  return { orphans_found: ids.length, orphan_ids: ids, repaired: valid.length, skipped_invalid: invalid.length };
}
