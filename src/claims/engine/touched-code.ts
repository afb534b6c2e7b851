// What a judged change did to code and settings, which tells cheaply that it cannot have broken a claim.

import type { CheckContext } from '../../core/check.ts';
import { memo } from '../../core/memo.ts';
import { nameOf, stemOf } from '../../core/paths.ts';
import { noteSought, searching } from '../../core/recording.ts';
import { decode } from '../../core/text/encoding.ts';
import { isOwnReport } from '../../formats/own-report.ts';
import { withoutDocstrings } from '../../formats/source/comments.ts';
import { functionsIn, isCode, isSettings } from '../../formats/source/definitions.ts';

const WORDS = /\w+/g;

/** Whether the lines that the change removed or edited had these words. If not, it did not take them away. */
export async function wasInRemovedLines(context: CheckContext, text: string): Promise<boolean> {
  const removed = await removedWords(context);
  const words = (text.match(WORDS) ?? []).sort((a, b) => b.length - a.length);
  const spared = words.find((word) => !removed.has(word));
  noteSought({ word: spared ?? words[0] ?? '' });
  return spared === undefined;
}

export async function wasDefinedInTouchedCode(context: CheckContext, name: string): Promise<boolean> {
  noteSought({ function: name });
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

const removedWords = memo(async (context: CheckContext) => {
  const lines = (await versionsOf(context)).flatMap(({ path, before, after }) =>
    surplus(linesOf(before, path), linesOf(after, path)),
  );
  return new Set(lines.join('\n').match(WORDS));
});

const touchedFunctions = memo(
  async (context: CheckContext) => new Set((await versionsOf(context)).flatMap(({ before }) => functionsIn(before))),
);

const versionsOf = memo(async ({ history }: CheckContext): Promise<Record<'path' | 'before' | 'after', string>[]> => {
  const { uncommitted } = await history.past();
  const textOf = (bytes: Uint8Array | undefined): string => (bytes && !isOwnReport(bytes) && decode(bytes)?.text) || '';
  const paths = uncommitted.touched().filter((path) => isCode(path) || isSettings(path));
  return Promise.all(
    paths.map(async (path) => {
      const [before, after] = await Promise.all(
        searching(() => [uncommitted.readBefore(path), uncommitted.readAfter(path)]),
      );
      return { path, before: textOf(before), after: textOf(after) };
    }),
  );
});

/** Code can be taken out by putting a docstring's quotes around it, which edits none of its lines. */
function linesOf(text: string, path: string): string[] {
  return withoutDocstrings(text, path).split(/\r?\n/);
}

/** The items that are left when each of the others has cancelled one that equals it. */
function surplus(items: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const item of others) counts.set(item, (counts.get(item) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(item) ?? 0;
    counts.set(item, left - 1);
    return left <= 0;
  });
}
