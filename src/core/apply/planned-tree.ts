import { basename, dirname, isAbsolute, join, parse, sep } from 'node:path';
import { addTo, unique } from '../collections.ts';
import type { Shape } from '../journal/change.ts';
import { foldName } from '../paths.ts';
import { type Place, PROJECT } from '../plan/plan.ts';
import type { BaseFiles, Item } from './base-files.ts';
import { impossible } from './refusals.ts';
import { shown } from './step.ts';

import { segmentsOf, type WriteScope } from './write-scope.ts';

const MAX_LINK_HOPS = 40;

/** One path: what was there before the plan, and what the plan has there so far. */
export interface Slot {
  file: string;
  found: Item | undefined;
  planned: Item | undefined;
  /** The file on disk that was moved or copied here. */
  origin?: string;
}

export interface PlannedChange extends Place {
  file: string;
  before: Shape | undefined;
  after: Shape | undefined;
  slot: Slot;
}

/**
 * Files with a plan applied to them in memory. A content is a function that streams it, so file size does not matter.
 */
export class PlannedTree {
  readonly writeScope: WriteScope;
  private readonly base: BaseFiles;
  private readonly slots = new Map<string, Slot>();
  private readonly filesByFolder = new Map<string, string[]>();

  constructor(base: BaseFiles) {
    this.base = base;
    this.writeScope = base.writeScope;
  }

  /** Follows links in the folders, and the last one if asked. Throws unless the result may be written. */
  resolve(place: Place, last: 'follow' | 'itself'): Slot {
    let current = this.writeScope.folderOf(place);
    const pending = segmentsOf(place).reverse();
    let hops = 0;
    for (let segment = pending.pop(); segment !== undefined; segment = pending.pop()) {
      const next = within(current, segment);
      const shape = this.at(next).planned?.shape;
      if (shape?.kind === 'link' && (pending.length > 0 || last === 'follow')) {
        if (++hops > MAX_LINK_HOPS) throw impossible(shown(place), 'is a loop of links');
        const top = isAbsolute(shape.target) ? parse(shape.target).root : '';
        current = top || current;
        pending.push(...shape.target.slice(top.length).split(/[\\/]/).reverse());
      } else current = next;
    }
    this.writeScope.placeOf(current, place);
    return this.at(current);
  }

  at(file: string): Slot {
    const known = this.slots.get(file);
    if (known) return known;
    const parent = dirname(file);
    const found =
      parent === file || this.at(parent).found?.shape.kind === 'folder' ? this.base.itemAt(file) : undefined;
    const slot = { file, found, planned: found };
    this.slots.set(file, slot);
    if (parent !== file) addTo(this.filesByFolder, parent, file);
    return slot;
  }

  children({ file, found }: Slot): Slot[] {
    const earlier = found?.shape.kind === 'folder' ? this.base.namesIn(file).map((name) => join(file, name)) : [];
    const files = unique([...earlier, ...(this.filesByFolder.get(file) ?? [])]);
    return files.map((child) => this.at(child)).filter(({ planned }) => planned);
  }

  /** Where a move goes. A file system that ignores letter case shows `skill.md` at `SKILL.md` too, yet that name is free. */
  destination(from: Slot, place: Place): Slot {
    const to = this.resolve(place, 'itself');
    const isMirror =
      to !== from &&
      to.found &&
      foldName(to.file) === foldName(from.file) &&
      !this.base.namesIn(dirname(to.file)).includes(basename(to.file));
    return isMirror ? Object.assign(to, { found: undefined, planned: undefined }) : to;
  }

  /** The plan's net effect so far. Throws if that cannot be written. */
  changes(): PlannedChange[] {
    const changed = [...this.slots.values()].filter(({ found, planned }) => planned !== found);
    return changed.map((slot) => {
      const { file } = slot;
      const place = this.writeScope.placeOf(file, { root: PROJECT, path: file });
      const [before, after] = [slot.found?.shape, slot.planned?.shape];
      if (before && after && (before.kind === 'folder') !== (after.kind === 'folder'))
        throw impossible(shown(place), 'cannot change between file and folder in one plan');
      return { root: place.root, path: place.path, file, before, after, slot };
    });
  }
}

/** As `join`, which is slow, and is needed only for what a link's target may hold. */
function within(folder: string, segment: string): string {
  return /^\.{0,2}$/.test(segment) || folder.endsWith(sep) ? join(folder, segment) : [folder, segment].join(sep);
}
