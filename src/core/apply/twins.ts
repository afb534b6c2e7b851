// Twins are names that differ only in letter case. They are one file on macOS and Windows, and a repository travels there.

import { basename, dirname, join } from 'node:path';
import { groupBy } from '../collections.ts';
import type { JournalChange, Shape } from '../journal/change.ts';
import { lazy, memoByName } from '../memo.ts';
import { childOf, foldName, parentOf } from '../paths.ts';
import { wouldOverwrite } from './refusals.ts';
import { shown } from './step.ts';

/** The other spellings of a file's name in its folder. */
export type TwinsOf = (file: string) => string[];

type Checked = Pick<JournalChange, 'root' | 'path' | 'hadTwin' | 'isRespelt'> & {
  file: string;
  before?: Shape;
  after?: Shape;
};

export function twinFinder(namesIn: (folder: string) => string[]): TwinsOf {
  const listingOf = memoByName((folder) => {
    const names = namesIn(folder);
    // Of two twins, at most one is its own folded form. In a large folder most names are, and need no group.
    const unfolded = groupBy(
      names.filter((name) => foldName(name) !== name),
      foldName,
    );
    return { unfolded, all: lazy(() => new Set(names)) };
  });
  return (file) => {
    const { unfolded, all } = listingOf(dirname(file));
    const name = basename(file);
    const folded = foldName(name);
    const twins = (unfolded.get(folded) ?? []).filter((variant) => variant !== name);
    return folded !== name && all().has(folded) ? [...twins, folded] : twins;
  };
}

/** Refuses a new name whose twin stays. Marks the changes that the writer and a later undo must know to have one. */
export function checkTwins(changes: Checked[], twinsOf: TwinsOf): void {
  for (const change of changes.filter(({ after, file }) => !after && twinsOf(file).length > 0)) change.hadTwin = true;
  const leaving = lazy(() => new Map(changes.filter(({ after }) => !after).map((change) => [change.file, change])));
  for (const change of changes.filter(({ before, hadTwin }) => !before && !hadTwin)) {
    for (const name of twinsOf(change.file)) {
      const twin = leaving().get(join(dirname(change.file), name));
      // A folder is removed last and made first, so it cannot be gone before its twin in letter case is made.
      if (!twin || twin.before?.kind === 'folder' || change.after?.kind === 'folder')
        throw wouldOverwrite(shown(change), shown({ ...change, path: childOf(parentOf(change.path), name) }));
      twin.isRespelt = true;
      change.isRespelt = true;
    }
  }
}
