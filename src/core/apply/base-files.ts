import fs from 'node:fs';
import { type Content, contentOf } from '../content.ts';
import type { Shape } from '../journal/change.ts';
import { memoByName } from '../memo.ts';
import { fileContent, namesIfAny, shapeOf, statsOf } from './disk.ts';
import { impossible } from './refusals.ts';
import { type TwinsOf, twinFinder } from './twins.ts';
import type { WriteScope } from './write-scope.ts';

export interface Item {
  shape: Shape;
  content: Content;
  /** The file on disk, for as long as the plan has done nothing to it but move it. */
  sameAs?: string;
  isLog?: boolean;
  /** Set for as long as the plan has done nothing to the file but append. */
  additions?: Uint8Array[];
}

/** The files before a plan, by absolute path: those on disk for the applier, and those of a snapshot for a preview. */
export interface BaseFiles {
  writeScope: WriteScope;
  itemAt(file: string): Item | undefined;
  namesIn(folder: string): string[];
  twinsOf: TwinsOf;
}

/** Caches what it reads, so make a new one to see later changes. */
export function filesOnDisk(writeScope: WriteScope): BaseFiles {
  return {
    writeScope,
    itemAt: memoByName(itemOnDisk),
    namesIn: (folder) => fs.readdirSync(folder),
    twinsOf: twinFinder(namesIfAny),
  };
}

function itemOnDisk(file: string): Item | undefined {
  const stats = statsOf(file);
  if (!stats) return undefined;
  const shape = shapeOf(file, stats);
  if (!shape) throw impossible(file, 'is a socket, a pipe or a device');
  if (shape.kind !== 'file') return { shape, content: contentOf() };
  return { shape, content: fileContent(file, shape.size), sameAs: file, additions: [] };
}
