import { groupBy, sole, unique } from '../../core/collections.ts';
import type { Change, Past } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { extensionOf, nameOf, parentOf } from '../../core/paths.ts';
import { alikeAcross, compare, compareAcross, contentBefore, wasEmpty } from './content.ts';

/** A change after which a name no longer stood for the same content. */
export interface Departure {
  change: Change;
  /**
   * The name was `removed`; or it stayed while its content `moved` to another name, as in a swap; or it is `unclear`
   * what the name stands for since, because the file was written anew or a copy of it is more like it.
   */
  how: 'removed' | 'moved' | 'unclear';
  to?: string;
}

export const SURELY_ALIKE = 0.9;
/** So many files of one change are read to look for a copy. */
export const MOST_COMPARED = 200;
/** In a longer run of edits, only those that changed much are looked at. */
const MOST_READ_SINGLY = 8;
const MOST_TAKERS = { afterEdit: 3, afterLoss: 20 };
const LEAST_KEPT = 0.25;

export const removedBy = memo((change: Change) => new Set(change.removed()));

/** Each time that a name lost its content after `since`, or ever. Oldest first. */
export async function departuresOf(past: Past, path: string, since: Change | undefined): Promise<Departure[]> {
  const changes = [past.uncommitted, ...past.changesTo(path)]
    .filter(({ age }) => age < (since?.age ?? Infinity))
    .reverse();
  const found: Promise<Departure[]>[] = [];
  let edits: Change[] = [];
  for (const [at, change] of changes.entries()) {
    if (!removedBy(change).has(path)) {
      edits.push(change);
      continue;
    }
    found.push(inEdits(path, edits, edits.length <= MOST_READ_SINGLY), inRemoval(path, change, changes[at + 1]));
    edits = [];
  }
  found.push(inEdits(path, edits, edits.length <= MOST_READ_SINGLY));
  return (await Promise.all(found)).flat();
}

/** A file that is deleted and then restored has not gone anywhere. */
async function inRemoval(path: string, change: Change, next: Change | undefined): Promise<Departure[]> {
  const isRestored =
    next !== undefined &&
    (await alikeAcross(change, path, path, next)) >= SURELY_ALIKE &&
    !(await change.renames()).has(path);
  return isRestored ? [] : [{ change, how: 'removed' }];
}

async function inEdits(path: string, edits: Change[], readsEach: boolean): Promise<Departure[]> {
  const [first, last] = [edits[0], edits.at(-1)];
  if (!first || !last) return [];
  if (!readsEach && (await alikeAcross(first, path, path, last)) >= 0.5) return [];
  if (first === last) return inEdit(path, first);
  const halves = [edits.slice(0, edits.length >> 1), edits.slice(edits.length >> 1)];
  return (await Promise.all(halves.map((half) => inEdits(path, half, readsEach)))).flat();
}

async function inEdit(path: string, change: Change): Promise<Departure[]> {
  const own = await compareAcross(change, path, path);
  if (!own || own.alike === 1 || (await wasEmpty(change, path))) return [];
  const takers = await Promise.all(
    possibleTakers(path, change, own.kept < 0.5).map(async (other) => {
      const alike = await alikeAcross(change, path, other);
      if (alike < SURELY_ALIKE || alike <= own.alike) return [];
      const [before, former] = await Promise.all([path, other].map(contentBefore(change)));
      return compare(before, former).alike < alike
        ? [{ other, isSwap: (await alikeAcross(change, other, path)) === 1 }]
        : [];
    }),
  );
  const taker = sole(takers.flat());
  if (taker && (own.kept < 0.5 || taker.isSwap)) return [{ change, how: 'moved', to: taker.other }];
  return own.kept < LEAST_KEPT || takers.flat().length > 0 ? [{ change, how: 'unclear' }] : [];
}

const touchedByType = memo((change: Change) => groupBy(change.touched(), extensionOf));

/** Most edits are just edits. So a large change is searched only if much content left, and only near the file. */
function possibleTakers(path: string, change: Change, hasLostMuch: boolean): string[] {
  const others = (touchedByType(change).get(extensionOf(path)) ?? []).filter((other) => other !== path);
  const most = hasLostMuch ? MOST_TAKERS.afterLoss : MOST_TAKERS.afterEdit;
  const namesakes = others.filter((other) => nameOf(other) === nameOf(path));
  const near = unique([...namesakes, ...others.filter((other) => parentOf(other) === parentOf(path))]);
  return [others, near, namesakes].find(({ length }) => length <= most) ?? [];
}
