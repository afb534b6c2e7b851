import { UserError } from '../../../../core/errors.ts';
import type { Row } from '../../format/collections.ts';
import type { Entity } from '../../format/records.ts';
import type { Draft } from '../draft.ts';
import { olderThan } from '../pass.ts';

/** An agent adds an entity first, and its relations later in its session. */
const GRACE_DAYS = 1;

/** Entities that no relation has, and that nobody has touched for a day. Relations that cannot be read may have any of them. */
export async function pruneEntities(draft: Draft, isInScope = (_path: string) => true): Promise<Row<Entity>[]> {
  const entities = await draft.entities();
  const { rows, collection } = await draft.relations();
  if (entities.rows.length === 0) return [];
  // Git keeps no empty folder, so this may be a store without relations as well as one that has lost them.
  if (collection.isMissing && draft.store.backend === 'sqlite') {
    draft.notes.add(
      `No entity is pruned while ${collection.path} is missing. If the store had relations, restore them from git.`,
    );
    return [];
  }
  const fault = collection.isMissing ? `${collection.path} is missing.` : collection.damage[0]?.message;
  if (fault)
    throw new UserError(fault, {
      code: 'unreadable-store',
      hint: 'No entity is pruned until the relations can all be read.',
    });
  const related = new Set(rows.flatMap(({ value }) => [value.source, value.target]));
  const isOld = olderThan(GRACE_DAYS, draft.now);
  const isSettled = ({ created_at, updated_at }: Entity): boolean =>
    isOld(created_at ?? updated_at) && isOld(updated_at ?? created_at);
  const orphans = entities.rows.filter(
    ({ value, path }) => !related.has(value.id) && isSettled(value) && isInScope(path),
  );
  for (const orphan of orphans) entities.remove(orphan);
  if (orphans.length > 0) draft.relyOn(collection, 'graph/relations.json');
  return orphans;
}
