import { groupBy } from '../../core/collections.ts';
import type { Change, Rename } from '../../core/history.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { childOf, extensionOf, isInside, nameOf, parentOf, stemOf } from '../../core/paths.ts';
import { PathIndex } from '../../core/snapshot/path-index.ts';
import { isCommonName, isTest, wordsOfName } from '../../documents/names.ts';
import { isRetired, isStandIn, templateAround } from '../../documents/provenance.ts';
import { isSettings } from '../../formats/source/definitions.ts';
import { alikeAcross, compareAcross, contentBefore, wasEmpty } from './content.ts';
import { MOST_COMPARED, SURELY_ALIKE } from './departures.ts';
import type { Step } from './step.ts';

const SURE_SIMILARITY = 90;
const MOST_STOCK_LINES = 20;
const MOST_NAMESAKES = 12;

/** Where a change that removed a file put it. `unrelated` is a file that git pairs it with, though it is another. */
export async function fileMove(
  paths: PathIndex,
  path: string,
  change: Change,
  /** If all that is asked is whether it went into this folder, a second heir in there does no harm. */
  into?: string,
): Promise<Step | { unrelated: string } | undefined> {
  const renames = await change.renames();
  const rename = renames.get(path);
  const folder = childOf(parentOf(path), stemOf(path));
  const parts = addedBy(change).filesUnder(folder);
  if (parts.length > (rename ? 1 : 0) && (rename?.similarity ?? 0) < SURE_SIMILARITY) {
    const entry = parts.find((part) => parentOf(part) === folder && /^(?:mod\.rs|SKILL\.md)$/.test(nameOf(part)));
    return { path: entry ?? folder, how: 'split', verified: false };
  }
  if (!rename) return undefined;

  const { to, similarity } = rename;
  const name = nameOf(path);
  const keepsName = nameOf(to) === name;
  const [likeness, isEmpty] = await Promise.all([compareAcross(change, path, to), wasEmpty(change, path)]);
  const { alike = 0, kept = 0 } = likeness ?? {};
  const company = companyOf(paths, path, to, change, renames);
  const isShort = async (): Promise<boolean> =>
    ((await contentBefore(change)(path))?.lines().size ?? 0) <= MOST_STOCK_LINES;
  if (isEmpty ? company !== 'along' : company === 'replaced' && isStock(path) && (await isShort()))
    return { unrelated: to };
  // Only comments or single words are the same, so the names have to decide.
  if (likeness && !isEmpty && !keepsName && kept === 0) return undefined;

  // Among identical files, git may pair any with any.
  const rivals = (addedByName(change).get(name) ?? []).filter((added) => added !== to);
  const isOnlyHeir =
    rivals.every((rival) => sourcesIn(renames).has(rival)) &&
    (rivals.length === 0 || keepsFolderName(path, to) || similarity >= SURE_SIMILARITY);
  const isPaired = keepsName
    ? isOnlyHeir
    : similarity >= SURE_SIMILARITY &&
      (parentOf(to) === parentOf(path) || (similarity === 100 && paths.children(folder).length < 2)) &&
      rivals.length === 0;
  const verified =
    isPaired &&
    (similarity === 100 || (keepsName ? kept > 0.5 : alike >= 0.75)) &&
    company !== 'replaced' &&
    !(await hasSecondHeir(path, to, change, renames, into)) &&
    (company === 'along' || !(await isCopyOfNamesake(paths, path, to, change)));
  return { path: to, how: 'moved', verified };
}

/** A file that became a test, a template or a relic no longer does what the text says of it. */
export function keepsRole(path: string, to: string): boolean {
  const [name, newName] = [nameOf(path), nameOf(to)];
  const words = wordsOfName(name);
  const gainsSuffix =
    newName.startsWith(`${name}.`) ||
    (isSettings(path) && newName.startsWith(`${stemOf(path)}.`) && newName.split('.').length > name.split('.').length);
  return (
    isTest(path) === isTest(to) &&
    (isRetired(path) || !isRetired(to)) &&
    (templateAround(path) !== undefined || words.some(isStandIn) || templateAround(to) === undefined) &&
    !gainsSuffix &&
    !wordsOfName(newName).some((word) => isStandIn(word) && !words.includes(word))
  );
}

const sourcesIn = memo(
  (renames: ReadonlyMap<string, Rename>) => new Map([...renames].map(([from, { to }]) => [to, from])),
);

const addedByName = memo((change: Change) => groupBy(change.added(), nameOf));
const addedBy = memo((change: Change) => new PathIndex(change.added()));
/** By their extensions, the added files that are new, and those that are new or came under another name. */
const newcomersOf = memo((renames: ReadonlyMap<string, Rename>) =>
  memo((change: Change) => {
    const sources = sourcesIn(renames);
    const fresh = change.added().filter((path) => !sources.has(path));
    const named = change.added().filter((path) => nameOf(sources.get(path) ?? '') !== nameOf(path));
    return { fresh: groupBy(fresh, extensionOf), newlyNamed: groupBy(named, extensionOf) };
  }),
);

function keepsFolderName(path: string, to: string): boolean {
  return nameOf(parentOf(to)) === nameOf(parentOf(path));
}

/** Every package has such a file, and often with the same text. */
function isStock(path: string): boolean {
  return isCommonName(path) || isSettings(path) || /^\.|\.config\.|^[^.]+$/.test(nameOf(path));
}

/**
 * What the files around it did, in the folders where its two paths differ. They came `along`, or they were dropped
 * while others appeared beside the new path, as when one package is `replaced` by another.
 */
function companyOf(
  paths: PathIndex,
  path: string,
  to: string,
  change: Change,
  renames: ReadonlyMap<string, Rename>,
): 'along' | 'replaced' | undefined {
  let [from, into] = [parentOf(path), parentOf(to)];
  if (from === into) return undefined;
  while (from !== '' && into !== '' && nameOf(from) === nameOf(into)) [from, into] = [parentOf(from), parentOf(into)];
  const { dropped, followers, ownFollowers, hasNew } = moveBetween(renames)(change)(from)(into);
  // The file itself is among the followers.
  if (dropped > 0 ? ownFollowers - Number(!isStock(path)) > 1 : followers > 1) return 'along';
  return dropped > 0 && hasNew && from !== '' && !paths.hasFolder(from) ? 'replaced' : undefined;
}

/** One change may move thousands of files between two folders. */
const moveBetween = memo((renames: ReadonlyMap<string, Rename>) =>
  memo((change: Change) =>
    memoByName((from) =>
      memoByName((into) => {
        const removed = change.removed().filter((path) => isInside(path, from));
        const followers = removed.filter((path) => renames.has(path) && isInside(renames.get(path)?.to ?? '', into));
        return {
          dropped: removed.filter((path) => !renames.has(path)).length,
          followers: followers.length,
          ownFollowers: followers.filter((path) => !isStock(path)).length,
          hasNew: change.added().some((added) => isInside(added, into) && !sourcesIn(renames).has(added)),
        };
      }),
    ),
  ),
);

/** Another new file has the content too, and no name tells which of the two is the heir. */
async function hasSecondHeir(
  path: string,
  to: string,
  change: Change,
  renames: ReadonlyMap<string, Rename>,
  into: string | undefined,
): Promise<boolean> {
  const { fresh, newlyNamed } = newcomersOf(renames)(change);
  const isRival = (other: string): boolean =>
    sourcesIn(renames).has(other) && (!keepsFolderName(path, to) || keepsFolderName(path, other));
  const candidates =
    nameOf(to) === nameOf(path)
      ? [...(addedByName(change).get(nameOf(path)) ?? []).filter(isRival), ...(fresh.get(extensionOf(to)) ?? [])]
      : (newlyNamed.get(extensionOf(to)) ?? []);
  const others = candidates
    .filter((other) => other !== to && (into === undefined || !isInside(other, into)))
    .slice(0, MOST_COMPARED);
  const [own = 0, ...scores] = await Promise.all([to, ...others].map((other) => alikeAcross(change, path, other)));
  const isFree = (at: number): boolean => !sourcesIn(renames).has(others[at] ?? '');
  return scores.some((score, at) => score > 0 && score >= own * (isFree(at) ? SURELY_ALIKE ** 2 : 1));
}

/** A file of that name had the same text all along, so the new one may as well be a copy of that. */
async function isCopyOfNamesake(paths: PathIndex, path: string, to: string, change: Change): Promise<boolean> {
  const namesakes = paths.named(nameOf(to)).filter((other) => other !== path && other !== to);
  const scores = namesakes.slice(0, MOST_NAMESAKES).map((other) => alikeAcross(change, other, to));
  return (await Promise.all(scores)).includes(1);
}
