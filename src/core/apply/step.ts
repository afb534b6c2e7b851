import type { Content } from '../content.ts';
import type { Append, Effect, JournalChange } from '../journal/change.ts';
import { memoByName } from '../memo.ts';
import { type Place, PROJECT } from '../plan/plan.ts';

/** A change with what it takes to carry it out. */
export interface Step extends JournalChange {
  /** Absolute. */
  file: string;
  /** The bytes of `after`. */
  content?: Content;
  /** The file that moves here unchanged. */
  movedFrom?: string;
  /** The file that was moved or copied here, and whose access list comes along. */
  origin?: string;
  /** A folder that goes only if nobody has put anything else in it. */
  onlyIfEmpty?: boolean;
  /** Of a file that goes, as it was last found to have the content of `before`. */
  stamp?: string;
}

export interface Work {
  steps: Step[];
  appends: (Append & { file: string })[];
  locks: Place[];
}

export function effectOf({ steps, appends, locks }: Work): Effect {
  return {
    changes: steps.map(({ file, content, movedFrom, origin, onlyIfEmpty, stamp, ...change }) => change),
    appends: appends.map(({ file, ...append }) => append),
    locks,
  };
}

export function isFolderChange({ before, after }: JournalChange): boolean {
  return (before ?? after)?.kind === 'folder';
}

/** For people: a path in the project stands alone, and any other has its root's name in front. */
export function shown({ root, path }: Place): string {
  return root === PROJECT ? path : `${root}/${path}`;
}

/** Finds the item that is at a place. It makes no key of its own, since there may be 200,000. */
export function byPlace<Item extends Place>(items: Item[]): (place: Place) => Item | undefined {
  const byPathIn = memoByName(() => new Map<string, Item>());
  for (const item of items) byPathIn(item.root).set(item.path, item);
  return ({ root, path }) => byPathIn(root).get(path);
}

export function filesOf({ steps, appends }: Work): string[] {
  return [...steps.filter((step) => !isFolderChange(step)), ...appends].map(shown).sort();
}
