import { UserError } from '../../../core/errors.ts';
import type { Entity } from '../../../formats/twining/records.ts';
import type { Row } from '../../../formats/twining/shelves.ts';
import type { Draft } from '../draft.ts';

/** Entities that no relation has. Relations that cannot be read may have any of them. */
export async function pruneEntities(draft: Draft): Promise<Row<Entity>[]> {
  const entities = await draft.entities();
  if (entities.rows.length === 0) return [];
  const { rows, shelf } = await draft.relations();
  const fault = shelf.isMissing ? `${shelf.path} is missing.` : shelf.damage[0]?.message;
  if (fault)
    throw new UserError(fault, {
      code: 'unreadable-store',
      hint: 'No entity is pruned until the relations can all be read.',
    });
  const related = new Set(rows.flatMap(({ value }) => [value.source, value.target]));
  const orphans = entities.rows.filter(({ value }) => !related.has(value.id));
  for (const orphan of orphans) entities.remove(orphan);
  if (orphans.length > 0) draft.relyOn(shelf, 'graph/relations.json');
  return orphans;
}
