import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../../../core/collections.ts';
import { foldedProperties, propertiesOf } from '../../format/records.ts';
import type { Draft } from '../draft.ts';

const MOST_ERRORS = 5;

export interface RelationDedup {
  duplicate_groups: number;
  duplicate_relations: number;
  removed: number;
  skipped_id_collisions: number;
  failed_groups: number;
  errors: string[];
  by_type: Record<string, number>;
}

/** Of relations with one source, target and type, the first stays and takes the properties of the others. */
export async function deduplicateRelations(draft: Draft): Promise<RelationDedup> {
  const relations = await draft.relations();
  const known = new Set((await draft.entities()).rows.map(({ value }) => value.id));
  const byId = groupBy(relations.rows, ({ value }) => value.id);
  const byType = new Map<string, number>();
  const report = {
    duplicate_groups: 0,
    duplicate_relations: 0,
    removed: 0,
    skipped_id_collisions: 0,
    failed_groups: 0,
  };
  const errors: string[] = [];
  for (const [first, ...others] of groupBy(relations.rows, ({ value }) =>
    JSON.stringify([value.source, value.target, value.type]),
  ).values()) {
    if (!first || others.length === 0) continue;
    const { source, target, type } = first.value;
    report.duplicate_groups++;
    report.duplicate_relations += others.length;
    byType.set(type, (byType.get(type) ?? 0) + others.length);
    const lost = [source, target].find((id) => !known.has(id));
    if (lost !== undefined) {
      if (report.failed_groups++ < MOST_ERRORS) errors.push(`${source} ${type} ${target}: ${lost} is no entity`);
      continue;
    }
    const properties = others
      .map(({ value }) => propertiesOf(value))
      .reduce(foldedProperties, propertiesOf(first.value));
    if (!isDeepStrictEqual(properties, propertiesOf(first.value))) relations.update(first, { properties });
    // Twining deletes by id, and would also delete another relation with the same id.
    const unique = others.filter(({ value }) => byId.get(value.id)?.length === 1);
    for (const row of unique) relations.remove(row);
    report.removed += unique.length;
    report.skipped_id_collisions += others.length - unique.length;
  }
  return { ...report, errors, by_type: Object.fromEntries(byType) };
}
