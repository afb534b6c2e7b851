import type { CheckContext } from '../../core/check.ts';
import { addTo, groupBy, unique } from '../../core/collections.ts';
import type { Change } from '../../core/history.ts';
import { isInside } from '../../core/paths.ts';
import type { Document } from '../../documents/document.ts';
import { derivedKeysOf, keyOf, ownKeysOf } from '../../formats/manifests/product-names.ts';
import { projectOf } from '../../formats/manifests/read.ts';
import { before } from '../engine/world.ts';
import { isOwnManifest, manifestIn, manifestsOf, sourcesByKey } from './manifests.ts';

/** A dependency that a manifest once had, and that none has today. */
export interface Departed {
  name: string;
  path: string;
  /** A change just before which it was still there. */
  heldBefore: Change;
}

/**
 * By each key that may mean them. A text can only have named what was there when the text was edited, so of a
 * manifest's versions only those are read that such an edit saw.
 */
export async function departedFrom(context: CheckContext, documents: Document[]): Promise<Map<string, Departed[]>> {
  const [past, manifests, { own, derived }] = await Promise.all([
    context.history.past(),
    manifestsOf(context),
    sourcesByKey(context),
  ]);
  const homes = [...groupBy(documents, ({ homes: [home = ''] }) => home)].map(([home, pages]) => ({
    home,

    edits: unique(pages.flatMap(({ path }) => past.changesTo(path).map(({ age }) => age))),
  }));
  const deleted = past.gone.files.filter(
    (path) => isOwnManifest(path) && homes.some(({ home }) => home === projectOf(path)),
  );

  const found = [...manifests.map(({ path }) => path), ...deleted].map(async (path) => {
    const project = projectOf(path);
    const edits = homes.flatMap(({ home, edits }) => (isInside(home, project) || isInside(path, home) ? edits : []));
    const changes = afterEach(edits, [past.uncommitted, ...past.changesTo(path)]);
    const versions = await Promise.all(changes.map((change) => manifestIn(before(context, change, [path]), path)));
    const byName = new Map<string, Departed>();
    for (const [at, heldBefore] of changes.entries())
      for (const { name, role } of versions[at]?.declared ?? [])
        if (role === 'dependency' && !byName.has(name)) byName.set(name, { name, path, heldBefore });
    return [...byName.values()];
  });

  const ownNames = new Set(manifests.map(({ manifest }) => keyOf(manifest.name ?? '')));
  const isPresent = (key: string): boolean => own.has(key) || derived.has(key) || ownNames.has(key);
  const byKey = new Map<string, Departed[]>();
  for (const one of (await Promise.all(found)).flat()) {
    if (ownKeysOf(one.name).some(isPresent)) continue;
    for (const key of unique([...ownKeysOf(one.name), ...derivedKeysOf(one.name)]))
      if (!isPresent(key)) addTo(byKey, key, one);
  }
  return byKey;
}

/** Of `changes`, newest first, those that were the first after an edit at one of these ages. */
function afterEach(ages: number[], changes: Change[]): Change[] {
  const pending = ages.toSorted((a, b) => b - a);
  return changes.filter((_, at) => {
    const [count, older = Number.POSITIVE_INFINITY] = [pending.length, changes[at + 1]?.age];
    while ((pending.at(-1) ?? Number.NaN) <= older) pending.pop();
    return pending.length < count;
  });
}
