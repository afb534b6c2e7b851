import type { Files } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { bareWords } from '../../../documents/similarity/sameness.ts';
import { fieldsOf, isEmpty } from '../format/entry-fields.ts';
import { everyEntry, lessonOf, logOf, nameOfEntry, promotedLine, type Reflection, said, taskOf } from './log.ts';
import { archivalOf, removalOfCopy } from './moves.ts';
import { comparedText, type Duplicate, nearRepeats } from './near-repeats.ts';
import { placeOfEntry, whereIs } from './outcome.ts';
import { newestFirst } from './select.ts';

/** One lesson from one task, written down twice. The same surprise in another task is a recurrence, and is kept. */
const duplicateEntries = memo(async (context: Files): Promise<Duplicate[]> => {
  const entries = await everyEntry(context);
  const isSettled = ({ main, isArchived }: Reflection): boolean => isArchived || promotedLine(main) !== undefined;
  const oldestFirst = newestFirst(entries.filter((entry) => lessonOf(entry) !== '')).reverse();
  // An entry that was merged into another must not become the original of the one that stayed.
  const rankOf = (entry: Reflection): number =>
    said(entry, 'archived').includes('duplicate of') ? 2 : Number(!isSettled(entry));
  const byRank = groupBy(oldestFirst, rankOf);
  const ordered = [0, 1, 2].flatMap((rank) => byRank.get(rank) ?? []);
  const firsts = new Map<string, Reflection>();
  const byOccasion = new Map<string, Reflection>();
  const found: Duplicate[] = [];
  for (const entry of ordered) {
    const text = bareWords(comparedText(entry));
    const original = firsts.get(text);
    const occasion = bareWords(`${entry.date} ${taskOf(entry)} ${said(entry, 'surprise')}`);
    const earlier = original ?? (said(entry, 'surprise') === '' ? undefined : byOccasion.get(occasion));
    if (earlier) found.push({ entry, original: earlier, isExact: original !== undefined && !addsTo(entry, original) });
    else {
      firsts.set(text, entry);
      byOccasion.set(occasion, entry);
    }
  }
  return [...found, ...nearRepeats(context, [...firsts.values()])];
});

/** The entries, active or archived, that repeat another. */
export const repeatsOf = memo(
  async (context: Files): Promise<Set<Reflection>> =>
    new Set((await duplicateEntries(context)).map(({ entry }) => entry)),
);

const OF_OCCASION = /^(?:date|agent|session|duration|model|pipeline)/;

/** It has a field that the original lacks, such as a correction. */
function addsTo(entry: Reflection, original: Reflection): boolean {
  const known = bareWords(original.main.file.slice(original.main));
  return fieldsOf(entry.main).some(
    ({ key, value }) => !OF_OCCASION.test(key) && !isEmpty(value) && !known.includes(bareWords(value)),
  );
}

/** A merged entry goes to the archive, so that its date and its agent are not lost. */
export async function duplicateReflections(context: Files & { now: Date }): Promise<Observation[]> {
  const log = await logOf(context);
  const mergeable = (await duplicateEntries(context)).filter(
    ({ entry }) => !entry.isArchived && !promotedLine(entry.main),
  );
  const merged = new Set(mergeable.map(({ entry }) => entry));
  const merges = mergeable.map(async ({ entry, original, isExact }): Promise<Observation> => {
    const reason = `${isExact ? 'auto' : 'curator-confirmed'}, duplicate of ${original.date ?? 'an undated entry'}`;
    return {
      severity: 'warning',
      ...placeOfEntry(entry),
      message: `${nameOfEntry(entry)} ${isExact ? 'repeats' : 'nearly repeats'} ${nameOfEntry(original)}`,
      evidence: [{ text: `${whereIs(original)} has ${quoted(lessonOf(original))}` }],
      // The same lesson on a later day may mean that an archived one is needed again.
      fix: await archivalOf(
        context,
        entry,
        reason,
        isExact && (!original.isArchived || original.date === entry.date) ? 'safe' : 'review',
      ),
    };
  });
  const copies = log.active
    .filter((entry) => !merged.has(entry))
    .flatMap((entry) => {
      const [inLog, inFragments] = [true, false].map((wanted) =>
        entry.copies.filter(({ file }) => (file === log.file) === wanted),
      );
      return [inLog ?? [], inFragments ?? []].flatMap((same) => {
        const kept = same.find((copy) => promotedLine(copy)) ?? same[0];
        return same
          .filter((copy) => copy !== kept)
          .map(
            async (copy): Promise<Observation> => ({
              severity: 'warning',
              ...placeOfEntry({ ...entry, main: copy }),
              message: `${nameOfEntry(entry)} is written down twice`,
              evidence: [{ text: `the same text is at ${whereIs({ ...entry, main: kept ?? copy })}` }],
              fix: {
                safety: 'safe',
                operations: [await removalOfCopy(context, copy)],
                premises: kept && kept.file !== copy.file ? [{ path: kept.file.path, state: 'content' }] : [],
              },
            }),
          );
      });
    });
  return Promise.all([...merges, ...copies]);
}
