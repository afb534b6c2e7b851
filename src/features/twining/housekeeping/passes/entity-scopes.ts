import { groupBy } from '../../../../core/collections.ts';
import { textAt } from '../../../../formats/data.ts';
import { joinedScopes, propertiesOf } from '../../format/records.ts';
import type { Draft } from '../draft.ts';

const MOST_ITEMS = 20;

export interface ScopeRepair {
  examined: number;
  repairable: number;
  items: { entity: string; type: string; before: string; after: string }[];
}

/** An entity's scope was once overwritten by each new decision. This gives it the scopes of all its decisions. */
export async function repairScopes(draft: Draft): Promise<ScopeRepair> {
  const entities = await draft.entities();
  const deciders = groupBy(
    (await draft.relations()).rows.filter(({ value }) => value.type === 'decided_by'),
    ({ value }) => value.source,
  );
  const scoped = entities.rows
    .map((row) => ({ row, before: textAt(row.value, 'properties', 'scope') }))
    .filter(({ before }) => before !== '')
    .map((one) => ({ ...one, after: one.before }));
  const byId = new Map(scoped.map((one) => [one.row.value.id, one]));
  // A target may be repaired too. Going on until nothing changes leaves nothing for a second run.
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (const one of scoped) {
      const joined = joinedScopes(
        one.after,
        (deciders.get(one.row.value.id) ?? []).map(({ value }) => byId.get(value.target)?.after ?? ''),
      );
      hasChanged ||= joined !== one.after;
      one.after = joined;
    }
  }
  const repairs = scoped.filter(({ before, after }) => after !== before);
  for (const { row, after } of repairs)
    entities.update(row, {
      properties: { ...propertiesOf(row.value), scope: after },
      updated_at: draft.now.toISOString(),
    });
  const items = repairs
    .slice(0, MOST_ITEMS)
    .map(({ row: { value }, before, after }) => ({ entity: value.name, type: value.type, before, after }));
  return { examined: scoped.length, repairable: repairs.length, items };
}
