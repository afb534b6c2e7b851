import { groupBy } from '../../core/collections.ts';
import type { Change, Past } from '../../core/history.ts';
import { isInside, nameOf, parentOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { wasEmpty } from './content.ts';
import { type Departure, departuresOf, MOST_COMPARED, removedBy } from './departures.ts';
import { fileMove } from './file-move.ts';
import type { Step } from './step.ts';

/** So many files of a folder are followed by their content. */
const MOST_FOLLOWED = 6;
/** It keeps a folder in git that a program fills. */
const PLACEHOLDER = /^\.(?:\w*keep\w*|gitignore|empty|placeholder)$/;

/** A change in which a folder lost these files. `swapped` has those whose names stayed, with where each content went. */
export interface Emptying {
  change: Change;
  files: string[];
  swapped?: Map<string, string>;
}

/** The files vote: each rename that keeps a file's place inside the folder names a new folder. */
export async function folderMove(
  paths: PathIndex,
  folder: string,
  { change, files, swapped }: Emptying,
): Promise<Step | undefined> {
  const renames = await change.renames();
  const votes = files.flatMap((file) => {
    const to = swapped?.get(file) ?? renames.get(file)?.to;
    if (to === undefined) return [];
    const depth = file.slice(folder.length + 1).split('/').length;
    const keepsPlace = `/${parentOf(to)}`.endsWith(parentOf(file).slice(folder.length));
    return [{ file, to, into: keepsPlace ? to.split('/').slice(0, -depth).join('/') : parentOf(to) }];
  });
  const [path, won = []] = [...groupBy(votes, ({ into }) => into)].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  if (!path || won.length * 4 < files.length || won.length * 2 < votes.length) return undefined;
  const isDissolved =
    isInside(folder, path) || (nameOf(path) !== nameOf(folder) && parentOf(path).split('/').includes(nameOf(folder)));
  // A file or two that join a crowd do not make its folder the heir of theirs.
  const isAbsorbed =
    nameOf(path) !== nameOf(folder) && won.length <= 2 && paths.filesUnder(path).length > won.length * 8;
  const isLeftBehind = (file: string): boolean =>
    parentOf(file) === folder && PLACEHOLDER.test(nameOf(file)) && !won.some((vote) => vote.file === file);
  const isFollowed = async ({ file }: { file: string }): Promise<boolean> => {
    const move = await fileMove(paths, file, change, path);
    return move !== undefined && 'verified' in move && move.verified;
  };
  const verified =
    votes.length * 2 >= files.length &&
    won.length >= votes.length * 0.9 &&
    !isDissolved &&
    !isAbsorbed &&
    !swapped?.size &&
    !files.some(isLeftBehind) &&
    !(await isShared(folder, path, change)) &&
    (await Promise.all(spread(won).map(isFollowed))).includes(true);
  return {
    path,
    how: won.length * 2 >= files.length && !isAbsorbed ? 'moved' : 'guess',
    verified,
    files: won.map(({ to }) => to),
  };
}

/** The new folder has files of another origin too, of which the text never spoke. */
async function isShared(folder: string, into: string, change: Change): Promise<boolean> {
  const incoming = [...(await change.renames())].filter(
    ([from, { to }]) => isInside(to, into) && !isInside(from, folder),
  );
  // Git pairs empty files at random.
  const areEmpty = await Promise.all(incoming.slice(0, MOST_COMPARED).map(([from]) => wasEmpty(change, from)));
  if (areEmpty.includes(false)) return true;
  const residents = await change.filesBefore(into);
  return residents.some((file) => !removedBy(change).has(file) && !nameOf(file).startsWith('.'));
}

function spread<Item>(items: Item[]): Item[] {
  return items.filter((_, at) => at % Math.ceil(items.length / MOST_FOLLOWED) === 0);
}

/**
 * When the `files` that came into a folder with the change `since` were all out of it again. `unclear` if they are,
 * and the folder went on with other files.
 */
export async function nextEmptying(
  past: Past,
  folder: string,
  files: string[],
  since: Change,
): Promise<Emptying | 'unclear' | undefined> {
  const left: Departure[] = [];
  for (const file of spread(files)) {
    const departures = await departuresOf(past, file, since);
    const departure = departures.find(({ how }) => how !== 'unclear') ?? departures[0];
    if (!departure) return undefined;
    left.push(departure);
  }
  const [last] = left.sort((a, b) => a.change.age - b.change.age);
  return (last && (await emptyingBy(past, folder, last.change))) ?? 'unclear';
}

/** Undefined unless the change took away all that the folder had. */
export async function emptyingBy(past: Past, folder: string, change: Change): Promise<Emptying | undefined> {
  const files = await change.filesBefore(folder);
  const kept = files.filter((file) => !removedBy(change).has(file));
  const touched = new Set(change.touched());
  if (files.length === 0 || !kept.every((file) => touched.has(file))) return undefined;
  const swapped = new Map<string, string>();
  for (const file of spread(kept)) {
    const to = (await departuresOf(past, file, undefined)).find((one) => one.change === change)?.to;
    if (to === undefined) return undefined;
    swapped.set(file, to);
  }
  return { change, files: files.filter((file) => removedBy(change).has(file) || swapped.has(file)), swapped };
}
