import { stemOf } from '../../../../core/paths.ts';
import type { Row } from '../../format/collections.ts';
import type { Decision } from '../../format/records.ts';
import { decisionsOf, type Visible } from '../decisions.ts';
import type { Draft } from '../draft.ts';

export interface Backlink {
  target: Row<Decision>;
  successor: Visible;
}

/** Superseded decisions that do not name their successor, and decisions that supersede one which does not exist. */
export async function missingBacklinks(draft: Draft): Promise<{ links: Backlink[]; dangling: Visible[] }> {
  const [visible, { rows, collection }] = await Promise.all([decisionsOf(draft), draft.decisions()]);
  // An id is looked up, and never made into the name of a file.
  const byId = new Map(rows.map((row) => [row.value.id, row]));
  const damaged = new Set(collection.damage.map(({ file }) => stemOf(file)));
  const links = new Map<string, Backlink>();
  const dangling: Visible[] = [];
  for (const successor of visible) {
    const { id, supersedes } = successor.value;
    if (typeof supersedes !== 'string' || supersedes === '' || damaged.has(supersedes)) continue;
    const target = supersedes === id ? undefined : byId.get(supersedes);
    if (!target) dangling.push(successor);
    else if (!target.value.superseded_by) links.set(supersedes, { target, successor });
  }
  return { links: [...links.values()], dangling };
}

export async function link(draft: Draft, { target, successor }: Backlink): Promise<void> {
  (await draft.decisions()).update(target, { superseded_by: successor.value.id });
}
