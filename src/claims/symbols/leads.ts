// Searching all of history for a name takes minutes. These are the few old files in which it is likeliest to stand.

import { addTo, unique } from '../../core/collections.ts';
import type { Change, Past } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { extensionOf, nameOf, stemOf } from '../../core/paths.ts';
import type { Document } from '../../documents/document.ts';
import { isTest, wordsOfName } from '../../documents/names.ts';
import { isForeign } from '../../documents/provenance.ts';
import { referencesOf } from '../../documents/references/extract.ts';
import { isCode } from '../../formats/source/definitions.ts';
import type { Mention } from './mentions.ts';
import { sourceBytes } from './presence.ts';

/** A file as one change left it, or with `isBefore` as that change found it. */
export interface Version {
  path: string;
  change: Change;
  isBefore: boolean;
}

const MOST_DOCUMENT_VERSIONS = 12;
export const MOST_LEADS = 8;
const MOST_PER_WORD = 40;

/** Files that may have held a definition, with the age of their last change. A name leaves only by a change. */
export const formerSourcesOf = memo((past: Past): Map<string, number> => {
  const sources = new Map<string, number>();
  for (const [path, { age }] of past.lastChanges()) if (mayDefine(path)) sources.set(path, age);
  for (const path of past.uncommitted.touched()) if (past.gone.hasFile(path) && mayDefine(path)) sources.set(path, 0);
  return sources;
});

export function mayDefine(path: string): boolean {
  return (
    (isCode(path) || (extensionOf(path) === '' && /(?:^|\/)(?:bin|scripts)\//.test(path))) &&
    !isTest(path) &&
    !isForeign(path)
  );
}

const sourcesByWord = memo((past: Past): Map<string, string[]> => {
  const byWord = new Map<string, string[]>();
  for (const path of formerSourcesOf(past).keys())
    for (const word of unique(wordsOfName(stemOf(path)))) addTo(byWord, word, path);
  return byWord;
});

/** Some versions of a document, spread over its life, oldest first. */
const versionsOf = memo((past: Past) =>
  memo(async ({ path }: Document) => {
    const changes = past.changesTo(path).toReversed();
    const step = Math.max((changes.length - 1) / (MOST_DOCUMENT_VERSIONS - 1), 1);
    const picked = unique(
      Array.from(
        { length: Math.min(changes.length, MOST_DOCUMENT_VERSIONS) },
        (_, at) => changes[Math.round(at * step)],
      ),
    );
    return Promise.all(
      picked
        .filter((change) => change !== undefined)
        .map(async (change) => ({ change, bytes: sourceBytes(await change.readAfter(path)) })),
    );
  }),
);

/** An early commit at which the document had the name, when the name probably still existed. */
export async function originOf(past: Past, { document, name }: Mention): Promise<Change | undefined> {
  return (await versionsOf(past)(document)).find(({ bytes }) => bytes?.includes(name))?.change;
}

/** The best first. */
export function leadsFor(past: Past, mention: Mention, origin: Change | undefined): Version[] {
  const sources = formerSourcesOf(past);
  const scores = new Map<string, number>();
  const credit = (paths: readonly string[], worth: number): void => {
    for (const path of paths) if (sources.has(path)) scores.set(path, (scores.get(path) ?? 0) + worth);
  };
  const words = wordsOfName(mention.name);
  for (const word of words) {
    const named = sourcesByWord(past).get(word) ?? [];
    if (named.length > MOST_PER_WORD * 10) continue;
    // A file that is named for the symbol alone is its likeliest home.
    for (const path of named)
      credit(
        [path],
        (wordsOfName(stemOf(path)).every((one) => words.includes(one)) ? 3 : 1) /
          Math.max(Math.log2(named.length) - 1, 1),
      );
  }
  const { block, document } = mention;
  for (const reference of referencesOf(document.markdown)) {
    const isNear = reference.block === block || reference.block === block.lead || reference.block === block.heading;
    if (isCode(reference.path))
      credit(
        sourcesByName(past).get(nameOf(reference.path))?.slice(0, 4) ?? [],
        isNear ? 4 : reference.block.heading === block.heading ? 1 : 0.2,
      );
  }
  const together = origin?.touched().filter((path) => sources.has(path)) ?? [];
  if (together.length <= MOST_PER_WORD * 2) credit(together, 3 / Math.sqrt(together.length));

  const hasChangedSince = (path: string): boolean => origin !== undefined && (sources.get(path) ?? 0) < origin.age;
  return [...scores]
    .filter(([path]) => hasChangedSince(path) || past.gone.hasFile(path))
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_LEADS)
    .flatMap(([path]): Version[] => {
      if (origin && hasChangedSince(path)) return [{ path, change: origin, isBefore: false }];
      const last = past.changeAt(sources.get(path) ?? 0);
      return [{ path, change: last, isBefore: true }];
    });
}

const sourcesByName = memo((past: Past): Map<string, string[]> => {
  const byName = new Map<string, string[]>();
  for (const path of formerSourcesOf(past).keys()) addTo(byName, nameOf(path), path);
  return byName;
});
