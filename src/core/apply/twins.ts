// Twins are names that differ only in letter case. They are one file on macOS and Windows, and a repository travels there.

import { basename, dirname, join } from 'node:path';
import { groupBy } from '../collections.ts';
import type { JournalChange, Shape } from '../journal/change.ts';
import { memoByName } from '../memo.ts';
import { childOf, parentOf } from '../paths.ts';
import { wouldOverwrite } from './refusals.ts';
import { shown } from './step.ts';

/** The other spellings of a file's name in its folder. */
export type TwinsOf = (file: string) => string[];

type Checked = Pick<JournalChange, 'root' | 'path' | 'hadTwin' | 'isRespelt'> & {
  file: string;
  before?: Shape;
  after?: Shape;
};

export function foldName(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

export function twinFinder(namesIn: (folder: string) => string[]): TwinsOf {
  const variantsIn = memoByName((folder) => groupBy(namesIn(folder), foldName));
  return (file) => {
    const name = basename(file);
    return (variantsIn(dirname(file)).get(foldName(name)) ?? []).filter((variant) => variant !== name);
  };
}

/** Refuses a new name whose twin stays. Marks the changes that the writer and a later undo must know to have one. */
export function checkTwins(changes: Checked[], twinsOf: TwinsOf): void {
  const leaving = new Map(changes.filter(({ after }) => !after).map((change) => [change.file, change]));
  for (const change of leaving.values()) if (twinsOf(change.file).length > 0) change.hadTwin = true;
  for (const change of changes.filter(({ before, hadTwin }) => !before && !hadTwin)) {
    for (const name of twinsOf(change.file)) {
      const twin = leaving.get(join(dirname(change.file), name));
      // A folder is removed last and made first, so it cannot be gone before its twin in letter case is made.
      if (!twin || twin.before?.kind === 'folder' || change.after?.kind === 'folder')
        throw wouldOverwrite(shown(change), shown({ ...change, path: childOf(parentOf(change.path), name) }));
      twin.isRespelt = true;
      change.isRespelt = true;
    }
  }
}
