// Searching all of history for a name takes minutes. These are the few old files in which it is likeliest to stand.

import { addTo, unique, uniqueBy } from '../../core/collections.ts';
import { shortDigest } from '../../core/digest.ts';
import type { Change, Past } from '../../core/history.ts';
import { lazy, memo } from '../../core/memo.ts';
import { nameOf, stemOf } from '../../core/paths.ts';
import { searching } from '../../core/recording.ts';
import type { Document } from '../../documents/document.ts';
import { mayHoldNames } from '../../documents/file-sets.ts';
import { wordsOfName } from '../../documents/names.ts';
import { referencesOf } from '../../documents/references/extract.ts';
import type { Block, Markdown } from '../../formats/markdown/markdown.ts';
import { movedFrom } from '../../formats/markdown/moved.ts';
import { sourceBytes } from '../../formats/source/source-bytes.ts';
import { changesToAny } from '../engine/search.ts';
import type { Mention } from './mentions.ts';

/** A file as a change found it. */
export interface Version {
  path: string;
  change: Change;
}

/** For a block or a heading: the files that have the names which stand in it or under it, and are still there. */
export type Homes = ReadonlyMap<Block | undefined, string[]>;

const DOCUMENT_SAMPLES = 12;
const LEADS_PER_NAME = 12;
/** A hint that points to more files than this points nowhere. */
const MOST_PER_HINT = 200;
/** What each hint is worth. The last two are factors. */
const WORTH = {
  sameName: 3,
  sharedWord: 1,
  inBlock: 4,
  inSection: 1,
  withLine: 1.5,
  ofNeighbour: 2,
  ofSection: 0.5,
  deleted: 2,
  sample: 0.5,
};

/** Files that may have held a name, with the age of their last change. A name leaves only by a change. */
export const formerSourcesOf = memo((past: Past): Map<string, number> => {
  const sources = new Map<string, number>();
  for (const [path, { age }] of searching(past.lastChanges)) if (mayHoldNames(path)) sources.set(path, age);
  for (const path of past.uncommitted.removed()) if (mayHoldNames(path)) sources.set(path, 0);
  return sources;
});

const sourcesBy = (keysOf: (path: string) => string[]): ((past: Past) => Map<string, string[]>) =>
  memo((past) => {
    const index = new Map<string, string[]>();
    for (const path of formerSourcesOf(past).keys()) for (const key of keysOf(path)) addTo(index, key, path);
    return index;
  });
const sourcesByWord = sourcesBy((path) => unique(wordsOfName(stemOf(path))));
const sourcesByName = sourcesBy((path) => [nameOf(path)]);

/** Some versions of a document, spread over its life, oldest first. */
const samplesOf = memo((past: Past) =>
  memo((document: Document) => {
    // Text moves between these two.
    const withTwin = (path: string): string[] => [path, path.replace(/AGENTS\.md$/, 'CLAUDE.md')];
    const names = unique([...document.names, ...movedFrom(document.markdown.file)].flatMap(withTwin));
    const changes = changesToAny(past, names).slice(1).reverse();
    const step = Math.max((changes.length - 1) / (DOCUMENT_SAMPLES - 1), 1);
    const picked = Array.from({ length: DOCUMENT_SAMPLES }, (_, at) => changes[Math.round(at * step)] ?? []).flat();
    const textsAfter = async (change: Change): Promise<(Buffer | undefined)[]> =>
      (await Promise.all(names.map(change.readAfter))).map(sourceBytes);
    return {
      picked,
      id: shortDigest(JSON.stringify([names, picked.map(({ commit }) => commit?.id)])),
      texts: lazy(() => Promise.all(picked.map(textsAfter))),
    };
  }),
);

/** An early commit at which the document had the name, when the name probably still existed. */
async function originOf(past: Past, { document, name }: Mention): Promise<Change | undefined> {
  const { picked, id, texts } = samplesOf(past)(document);
  const at = await picked[0]?.recall(['first sample with', name, id], async () =>
    (await texts()).findIndex((some) => some.some((text) => text?.includes(name))),
  );
  return picked[at ?? -1];
}

/** The names of the files that each block and each section refers to. */
const filesNamedIn = memo((markdown: Markdown) => {
  const names = new Map<Block | undefined, string[]>();
  for (const { block, path } of referencesOf(markdown))
    for (const place of [block, block.heading]) addTo(names, place, nameOf(path));
  return names;
});

const sourcesChangedBy = memo((change: Change) => change.touched().filter(mayHoldNames));

/** The best first. A file that is a fair lead for many names comes before one that is a good lead for one. */
export async function likeliestVersions(
  past: Past,
  names: { mentions: Mention[] }[],
  homes: Homes,
): Promise<Iterable<Version>> {
  const mentions = names.flatMap((one) => uniqueBy(one.mentions, ({ document }) => document).slice(0, 2));
  const origins = await Promise.all(mentions.map((mention) => originOf(past, mention)));
  const leads = new Map<string, { path: string; age: number; score: number }>();
  for (const [at, mention] of mentions.entries()) {
    const age = origins[at]?.age ?? 0;
    for (const [path, score] of leadsFor(past, mention, origins[at], homes))
      leads.set(`${age} ${path}`, { path, age, score: score + (leads.get(`${age} ${path}`)?.score ?? 0) });
  }
  // Most leads are never read, and finding a file's changes takes time.
  return (function* () {
    for (const { path, age } of [...leads.values()].sort((a, b) => b.score - a.score))
      yield { path, change: firstChangeSince(past, path, age) };
  })();
}

/** A hint is worth less the more former sources it points to. These files would join some with their first change. */
export function rivalsOfLeads(past: Past, wanted: { mentions: Mention[] }[], files: readonly string[]): string[] {
  const mentions = wanted.flatMap((one) => one.mentions);
  const namesNear = ({ block, document }: Mention): string[] =>
    [block, block.heading].flatMap(
      (place) => filesNamedIn(document.markdown).get(place)?.slice(0, MOST_PER_HINT) ?? [],
    );
  const words = new Set(
    mentions.flatMap(({ name }) => wordsOfName(name)).filter((one) => sourcesByWord(past).has(one)),
  );
  const names = new Set(mentions.flatMap(namesNear).filter((one) => sourcesByName(past).has(one)));
  const isHinted = (path: string): boolean =>
    names.has(nameOf(path)) || wordsOfName(stemOf(path)).some((word) => words.has(word));
  return files.filter((path) => !formerSourcesOf(past).has(path) && mayHoldNames(path) && isHinted(path));
}

/** That change found the file as it stood at that age, or as it was first written. */
function firstChangeSince(past: Past, path: string, age: number): Change {
  const changes = (past.lastChanges().get(path)?.count ?? 0) > 1 ? past.changesTo(path) : [];
  return (
    changes.findLast((one) => one.age < age && !addedBy(one).has(path)) ??
    past.changeAt(formerSourcesOf(past).get(path) ?? 0)
  );
}

const addedBy = memo((change: Change) => new Set(change.added()));

function leadsFor(past: Past, mention: Mention, origin: Change | undefined, homes: Homes): [string, number][] {
  const { name, block, document } = mention;
  const sources = formerSourcesOf(past);
  const scores = new Map<string, number>();
  const credit = (paths: readonly string[], worth: number): void => {
    if (paths.length > MOST_PER_HINT) return;
    for (const path of unique(paths)) scores.set(path, (scores.get(path) ?? 0) + worth / Math.sqrt(paths.length));
  };
  const words = wordsOfName(name);
  for (const word of words) {
    const named = sourcesByWord(past).get(word) ?? [];
    if (named.length > MOST_PER_HINT) continue;
    credit(named, WORTH.sharedWord);
    // A file that is named for the symbol alone is its likeliest home.
    credit(
      named.filter((path) => wordsOfName(stemOf(path)).every((one) => words.includes(one))),
      WORTH.sameName,
    );
  }
  const namedIn = (place: Block | undefined): string[] =>
    (filesNamedIn(document.markdown).get(place) ?? [])
      .slice(0, MOST_PER_HINT)
      .flatMap((file) => sourcesByName(past).get(file) ?? []);
  credit(namedIn(block), WORTH.inBlock);
  credit(namedIn(block.heading), WORTH.inSection);
  credit(origin ? sourcesChangedBy(origin) : [], WORTH.withLine);
  credit(homes.get(block) ?? [], WORTH.ofNeighbour);
  credit(homes.get(block.heading) ?? [], WORTH.ofSection);

  const hasChangedSince = (path: string): boolean =>
    (sources.get(path) ?? Number.POSITIVE_INFINITY) < (origin?.age ?? 0);
  return [...scores]
    .filter(([path]) => hasChangedSince(path))
    .map(([path, score]): [string, number] => [
      path,
      score * (past.gone.hasFile(path) ? WORTH.deleted : 1) * (block.kind === 'code' ? WORTH.sample : 1),
    ])
    .sort((a, b) => b[1] - a[1])
    .slice(0, LEADS_PER_NAME);
}
