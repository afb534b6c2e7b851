import fs from 'node:fs';
import { type Content, contentOf } from '../content.ts';
import type { Shape } from '../journal/change.ts';
import { namesIfAny } from '../stats.ts';
import { fileContent, shapeOf, statsOf } from './disk.ts';
import { settledAt } from './file-hash.ts';
import { impossible } from './refusals.ts';
import { type TwinsOf, twinFinder } from './twins.ts';
import type { WriteScope } from './write-scope.ts';

export interface Item {
  shape: Shape;
  content: Content;
  /** The file on disk, for as long as the plan has done nothing to it but move it. */
  sameAs?: string;
  /** A hash of `sameAs` that was taken after this time is of what it holds now. */
  settledAt?: number;
  isLog?: boolean;
  /** Set for as long as the plan has done nothing to the file but append. */
  additions?: readonly Uint8Array[];
}

/** The files before a plan, by absolute path: those on disk for the applier, and those of a snapshot for a preview. */
export interface BaseFiles {
  writeScope: WriteScope;
  itemAt(file: string): Item | undefined;
  namesIn(folder: string): string[];
  twinsOf: TwinsOf;
}

/** Caches the listings of folders, so make a new one to see later changes. */
export function filesOnDisk(writeScope: WriteScope): BaseFiles {
  return {
    writeScope,
    itemAt: itemOnDisk,
    namesIn: (folder) => fs.readdirSync(folder),
    twinsOf: twinFinder(namesIfAny),
  };
}

function itemOnDisk(file: string): Item | undefined {
  const stats = statsOf(file);
  if (!stats) return undefined;
  const shape = shapeOf(file, stats);
  if (!shape) throw impossible(file, 'is a socket, a pipe or a device');
  return shape.kind === 'file' ? new FileOnDisk(shape, file, settledAt(stats)) : { shape, content: contentOf() };
}

const NO_ADDITIONS: Item['additions'] = [];

/** A plan may name 200,000 files and read none, so the content is made only when it is asked for. */
class FileOnDisk implements Item {
  constructor(
    readonly shape: Shape & { kind: 'file' },
    readonly sameAs: string,
    readonly settledAt: number,
  ) {}

  get content(): Content {
    return fileContent(this.sameAs, this.shape.size);
  }

  get additions(): Item['additions'] {
    return NO_ADDITIONS;
  }
}
