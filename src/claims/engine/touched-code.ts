// What a judged change did to code and settings, which tells cheaply that it cannot have broken a claim.

import type { CheckContext } from '../../core/check.ts';
import { memo } from '../../core/memo.ts';
import { nameOf, stemOf } from '../../core/paths.ts';
import { noteSought, searching } from '../../core/recording.ts';
import { isSource } from '../../documents/file-sets.ts';
import { functionsIn } from '../../formats/source/definitions.ts';
import { comparedText, removedWords, surplus } from '../../formats/source/removed-words.ts';

const WORDS = /\w+/g;

/** Whether the lines that the change removed or edited had these words. If not, it did not take them away. */
export async function wasInRemovedLines(context: CheckContext, text: string): Promise<boolean> {
  const removed = await lostWords(context);
  const words = (text.match(WORDS) ?? []).sort((a, b) => b.length - a.length);
  const spared = words.find((word) => !removed.has(word));
  noteSought({ among: 'sources', lost: spared ?? words[0] ?? '' });
  return spared === undefined;
}

export async function wasDefinedInTouchedCode(context: CheckContext, name: string): Promise<boolean> {
  noteSought({ among: 'sources', function: name });
  return (await touchedFunctions(context)).has(name);
}

/** The words that some file has more often after the change, and the names of new files. */
export const gainedWords = memo(async (context: CheckContext): Promise<Set<string>> => {
  const gains = (await versionsOf(context)).flatMap(({ before, after }) =>
    surplus(after.match(WORDS) ?? [], before.match(WORDS) ?? []),
  );
  const added = (await context.history.past()).uncommitted.added();
  return new Set([...gains, ...added.map((path) => stemOf(nameOf(path)))]);
});

const lostWords = memo(
  async (context: CheckContext) =>
    new Set((await versionsOf(context)).flatMap(({ path, before, after }) => removedWords(path, before, after))),
);

const touchedFunctions = memo(
  async (context: CheckContext) => new Set((await versionsOf(context)).flatMap(({ before }) => functionsIn(before))),
);

const versionsOf = memo(async ({ history }: CheckContext): Promise<Record<'path' | 'before' | 'after', string>[]> => {
  const { uncommitted } = await history.past();
  const paths = uncommitted.touched().filter(isSource);
  return Promise.all(
    paths.map(async (path) => {
      const [before, after] = await Promise.all(
        searching(() => [uncommitted.readBefore(path), uncommitted.readAfter(path)]),
      );
      return { path, before: comparedText(before), after: comparedText(after) };
    }),
  );
});
