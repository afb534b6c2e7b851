import type { CheckContext, Files } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import { digestOf } from '../../../core/digest.ts';
import { memo } from '../../../core/memo.ts';
import { nearDuplicates } from '../../../documents/similarity/near-duplicates.ts';
import { agreeInDetail, bareWords } from '../../../documents/similarity/sameness.ts';
import { lessonOf, type Reflection, taskOf } from './log.ts';

export interface Duplicate {
  entry: Reflection;
  /** The one to keep. */
  original: Reflection;
  isExact: boolean;
}

const NEARLY = 0.75;
/** The digests of the groups in which the last check found no two entries alike. */
const UNLIKE_GROUPS = 'unlike-reflections';

export const comparedText = memo((entry: Reflection) => `${taskOf(entry) || entry.date}\n${lessonOf(entry)}`);

/**
 * The entries that nearly repeat an earlier one of their day or their task. So a session's new entry is compared with
 * those alone, and the other groups are known from the last check.
 */
export function nearRepeats({ kept, trial }: Files & Partial<CheckContext>, entries: Reflection[]): Duplicate[] {
  const groups = [groupBy(entries, ({ date }) => date), groupBy(entries, (entry) => bareWords(taskOf(entry)))]
    .flatMap((byKey) => [...byKey.values()])
    .filter(({ length }) => length > 1);
  if (groups.length === 0) return [];
  const known = new Set(kept?.read<string[]>(UNLIKE_GROUPS));
  const compared = groups.map((group) => {
    const digest = digestOf(JSON.stringify(group.map(comparedText)));
    return { digest, pairs: known.has(digest) ? [] : nearDuplicates(group, comparedText, NEARLY) };
  });
  const unlike = compared.filter(({ pairs }) => pairs.length === 0).map(({ digest }) => digest);
  if (!trial && unlike.some((digest) => !known.has(digest))) kept?.write(UNLIKE_GROUPS, unlike);

  const closestFirst = compared.flatMap(({ pairs }) => pairs).sort((a, b) => b.similarity - a.similarity);
  const pairsOf = groupBy(closestFirst, ({ item }) => item);
  const repeats = new Map<Reflection, Duplicate>();
  for (const entry of entries) {
    const original = pairsOf
      .get(entry)
      ?.map(({ earlier }) => earlier)
      .find((earlier) => !repeats.has(earlier) && agreeInDetail(comparedText(entry), comparedText(earlier)));
    if (original) repeats.set(entry, { entry, original, isExact: false });
  }
  return [...repeats.values()];
}
