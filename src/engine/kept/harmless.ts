// Whether what has changed since a run is within its leeway. Nothing here may load the checks.

import { sep } from 'node:path';
import { groupBy } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { foldersUpFrom, nameOf, parentOf } from '../../core/paths.ts';
import { stampHolds } from '../../core/stamp.ts';
import { type Asked, isAsked, pathsNewWith } from './asked.ts';
import { hashOf } from './hash.ts';
import { imprintOf, losesWord } from './imprint.ts';
import { type Lookout, lookoutFor, type Targets } from './targets.ts';

export interface Leeway {
  root: string;
  /** The newest commit of the history that the run saw. */
  tip: string;
  /** The run was a gate's, and the change that it judged was harmless. Any other harmless change gets the same verdict. */
  isJudged: boolean;
  /** The files and folders of the working tree that only searches read, as they are stamped. */
  searched: string[];
  /** Of the searched files that had uncommitted edits. For any other, the tip has the version that the run saw. */
  imprints: [path: string, imprint: string][];
  /** The run saw these files, though the tip may lack them. */
  uncommitted: string[];
  targets: Targets[];
  asked: Asked;
  /** The hashes of the paths to which any change matters. A path with a final `/` stands for all in that folder. */
  named: number[];
  /** How many commits may follow, and the patterns of the subjects that none may have. */
  moreCommits: number;
  subjects: string[];
}

export type Content = Uint8Array | undefined;

/** A plain file that has changed or come. */
export interface Difference {
  path: string;
  isNew: boolean;
  /** Only searches read the file, and no commit or gate has this edit. So it does not matter who asked for its history. */
  isMereEdit?: boolean;
  /** Two differences with one key have the same versions. Undefined where that cannot be told without reading. */
  key?: string | undefined;
  /** In the tip and now, and then each other version that the past or the base of a judged change may show. */
  read(): Promise<[atTip: Content, now: Content, ...between: Content[]]>;
}

/** Nothing asked for these files, and each search would see in them what it saw before. */
export async function areHarmless(leeway: Leeway, differences: Difference[]): Promise<boolean> {
  const wasAskedFor = ({ path, isNew, isMereEdit }: Difference): boolean =>
    (!isMereEdit && isNamed(leeway, path)) || (isNew && isAsked(leeway.asked, path));
  if (differences.some(wasAskedFor)) return false;
  const searched = differences.flatMap(({ path, read }) => {
    const lookout = lookoutFor(leeway.targets, path);
    return lookout ? { path, lookout, versions: read() } : [];
  });
  for (const { path, lookout, versions } of searched)
    if (!looksTheSame(leeway, lookout, path, await versions)) return false;
  return true;
}

function looksTheSame(leeway: Leeway, lookout: Lookout, path: string, [atTip, now, ...between]: Content[]): boolean {
  const imprint = now && imprintOf(lookout, path, now);
  if (!now || imprint === undefined) return false;
  const ofVersion = memo((content: Uint8Array) => imprintOf(lookout, path, content));
  if (imprint !== (indexOf(leeway).imprints.get(path) ?? (atTip && ofVersion(atTip)))) return false;
  return between.every((old) => old && ofVersion(old) === imprint && !losesWord(lookout, path, old, now));
}

/** Whether the stamps of these folders would hold without the new files and their new folders. */
export function holdOnlyAdded(leeway: Leeway, folders: [path: string, stamp: string][], added: string[]): boolean {
  const brought = groupBy(
    added.flatMap((file) => pathsNewWith(leeway.asked, file)),
    parentOf,
  );
  return folders.every(([folder, stamp]) => {
    const names = brought.get(pathOf(leeway, folder))?.map(nameOf);
    return names !== undefined && stampHolds(folder, stamp, new Set(names));
  });
}

/** As the project names a file or folder that lies in it. */
export function pathOf({ root }: Pick<Leeway, 'root'>, file: string): string {
  return file.slice(root.length + 1).replaceAll(sep, '/');
}

function isNamed(leeway: Leeway, path: string): boolean {
  const { named } = indexOf(leeway);
  return [path, ...foldersUpFrom(path).map((folder) => `${folder}/`)].some((one) => named.has(hashOf(one)));
}

const indexOf = memo(({ named, imprints }: Leeway) => ({ named: new Set(named), imprints: new Map(imprints) }));
