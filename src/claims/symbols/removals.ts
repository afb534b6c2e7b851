import type { Change, Past } from '../../core/history.ts';
import { sourceBytes, textOf } from './presence.ts';

interface Version {
  path: string;
  change: Change;
  isBefore: boolean;
}

/** The change that took a definition out of a file. */
export interface Removal {
  path: string;
  change: Change;
  before: string;
  after: string;
}

const MOST_VERSIONS = 48;

/** Follows a file from a version that had something, through renames, to the change after which it did not. */
export async function findRemoval(
  past: Past,
  from: Version,
  has: (text: string) => boolean,
): Promise<Removal | undefined> {
  const { path } = from;
  const later = [past.uncommitted, ...past.changesTo(path)]
    .filter(({ age }) => age < from.change.age + Number(from.isBefore))
    .reverse();
  const removal = await firstWithout(later, path, has);
  if (!removal) return undefined;
  const remains = removal.after === '' ? await removal.change.readAfter(path) : undefined;
  // A file that grew too large to read has not lost anything.
  if (remains && !sourceBytes(remains)) return undefined;
  const moved = removal.after === '' ? (await removal.change.renames()).get(path)?.to : undefined;
  const heir = moved === undefined ? undefined : await removal.change.readAfter(moved);
  if (moved === undefined || !heir) return removal;
  return has(textOf(heir))
    ? findRemoval(past, { path: moved, change: removal.change, isBefore: false }, has)
    : { ...removal, after: textOf(heir) };
}

/** `changes` run from old to new. A long list is narrowed by samples first. */
async function firstWithout(
  changes: Change[],
  path: string,
  has: (text: string) => boolean,
): Promise<Removal | undefined> {
  const text = async (bytes: Promise<Uint8Array | undefined>): Promise<string> =>
    textOf((await bytes) ?? new Uint8Array());
  const step = changes.length > MOST_VERSIONS ? Math.ceil(changes.length / 16) : 1;
  const samples = changes.filter((_, at) => (changes.length - 1 - at) % step === 0);
  const afters = await Promise.all(samples.map((change) => text(change.readAfter(path))));
  // On side branches a name may come and go. What counts is its last going.
  const at = afters.findLastIndex(has) + 1;
  const [previous, change] = [samples[at - 1], samples[at]];
  if (!change) return undefined;
  if (step > 1)
    return firstWithout(
      changes.slice(previous ? changes.indexOf(previous) + 1 : 0, changes.indexOf(change) + 1),
      path,
      has,
    );
  const before = await text(change.readBefore(path));
  if (has(before)) return { path, change, before, after: afters[at] ?? '' };
  const befores = await Promise.all(samples.map((one) => text(one.readBefore(path))));
  const exact = befores.findLastIndex((one, index) => has(one) && !has(afters[index] ?? ''));
  const culprit = samples[exact];
  return culprit && { path, change: culprit, before: befores[exact] ?? '', after: afters[exact] ?? '' };
}

/** Code that goes while a manifest changes may have become a dependency. */
export function mayBeInLibrary({ change }: Removal): boolean {
  return change
    .touched()
    .some((path) => /^(?:package\.json|pyproject\.toml|go\.mod|Cargo\.toml|\.gitmodules)$/.test(path));
}
