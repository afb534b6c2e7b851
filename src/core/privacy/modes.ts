import { dirname, join } from 'node:path';
import { accessListsOf, UNREADABLE } from '../apply/access-lists.ts';
import type { PlannedTree, Slot } from '../apply/planned-tree.ts';
import type { Attributes } from '../journal/change.ts';
import type { Operation } from '../plan/plan.ts';
import { type Carry, placeIn } from './carries.ts';

const [GROUP, OTHERS] = [0o070, 0o007];
const [READ, ENTER] = [0o044, 0o011];

/**
 * Narrows the mode of each target, so that nobody can read it who could not read its source or enter the folders above
 * that.
 */
export async function narrowedModes(tree: PlannedTree, carries: Carry[]): Promise<Operation[]> {
  // We set the mode of an archive's folder ourselves, so it does not tell how private the files in it were.
  const concerned = carries.filter(({ ignored, target }) => !ignored && target.planned?.shape.kind !== 'link');
  const guards = new Map(concerned.map((carry) => [carry, guardsOf(tree, carry)]));
  const lists = await accessListsOf(
    [...guards.values()].flatMap((sides) => sides.flat().flatMap(({ file, found }) => (found ? file : []))),
  );
  const modes = new Map<string, number>();
  for (const [{ target, kind }, [before, after]] of guards) {
    const { mode = 0, gid = 0 } = target.planned?.shape ?? {};
    const allowed = audienceOf(before, 'found', gid);
    // An access list may keep out someone whom the mode lets in. It does not count if it guards the target too.
    const hasOwnList = before.some(({ file }) => {
      const list = lists.get(file);
      return list === UNREADABLE || (list !== undefined && !after.some((slot) => lists.get(slot.file) === list));
    });
    const reaching = audienceOf(kind === 'text' ? after.slice(1) : after, 'planned', gid);
    const narrowed = (modes.get(target.file) ?? mode) & ~(reaching & ~(hasOwnList ? 0 : allowed));
    if (narrowed !== mode) modes.set(target.file, narrowed);
  }
  return [...modes].map(([file, mode]) => ({ op: 'chmod', ...placeIn(tree, file), mode: mode & 0o777 }));
}

/**
 * The files and folders whose permissions a reader must pass, at the source and at the target. A file that moves whole
 * keeps its own mode and list, so for it only the folders count.
 */
function guardsOf(tree: PlannedTree, { source, target, kind }: Carry): [Slot[], Slot[]] {
  const own = (slot: Slot, other: Slot): Slot[] => {
    const folders: Slot[] = [];
    for (let folder = dirname(slot.file); !other.file.startsWith(join(folder, '/')); folder = dirname(folder)) {
      folders.push(tree.at(folder));
      if (dirname(folder) === folder) break;
    }
    return kind === 'text' ? [slot, ...folders] : folders;
  };
  return [own(source, target), own(target, source)];
}

/** The mode bits of the classes that get past all of these, where the group is `gid`. */
function audienceOf(slots: Slot[], side: 'found' | 'planned', gid: number): number {
  const passing = ({ mode, gid: own }: Attributes, right: number): number => {
    const others = mode & right & OTHERS ? OTHERS : 0;
    return others | ((own === gid ? mode & right & GROUP : others) ? GROUP : 0);
  };
  return slots.reduce((audience, slot) => {
    const shape = slot[side]?.shape;
    return shape ? audience & passing(shape, shape.kind === 'folder' ? ENTER : READ) : audience;
  }, GROUP | OTHERS);
}
