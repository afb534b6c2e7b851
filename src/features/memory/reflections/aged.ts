import type { Files } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import type { Evidence, Observation } from '../../../core/finding.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { Reader } from '../../../documents/reader.ts';
import { asWritten, passageWith } from '../../../documents/similarity/overlap.ts';
import { isOneTopic, likeness } from '../../../documents/similarity/topics.ts';
import { daysSince } from '../../../formats/dates.ts';
import { daysOf, type Rule, ruleNamed } from '../../../formats/harness-md/rules.ts';
import { surprisesOf } from '../learning/points.ts';
import { standingTextOf } from '../learning/standing-text.ts';
import { logOf, promotedLine, type Reflection, said, taskOf } from './log.ts';
import { placeOfEntry } from './outcome.ts';

export const TWO_QUARTERS = 180;
const MOST_OVERLAPS = 3;
/** Instructions are about the same project as the log, so they share some terms with any entry by chance. */
const LEAST_OVERLAP = 0.24;

/** What a curator needs to judge an old entry, and no judgement. */
export interface Aged {
  entry: Reflection;
  days: number;
  /** Newer entries, active or archived, that tell of the same. */
  recurrence: { entry: Reflection; words: string[] }[];
  /** Passages of `AGENTS.md` and `HARNESS.md` that share its terms. */
  overlaps: { file: string; line: number; quote: string }[];
}

/** The live GC rule that asks for this review. */
export async function reviewRuleOf(context: Files): Promise<Rule | undefined> {
  return ruleNamed(await harnessOf(context, new Reader(context)), 'Reflection log aged-out review', 'Stale AGENTS.md');
}

export function thresholdOf(rule: Rule | undefined): number {
  return daysOf(rule) ?? TWO_QUARTERS;
}

/** The active entries without a Promoted line that are older than `threshold` days, from the oldest. */
export async function agedEntries(context: Files & { now: Date }, threshold: number): Promise<Aged[]> {
  const aged = (await logOf(context)).active
    .map((entry) => ({ entry, days: entry.date ? daysSince(entry.date, context.now) : 0 }))
    .filter(({ entry, days }) => days > threshold && !promotedLine(entry.main))
    .sort((a, b) => b.days - a.days);
  if (aged.length === 0) return [];
  const [{ points, topics }, standing] = await Promise.all([surprisesOf(context), standingTextOf(context)]);
  const pointsByEntry = groupBy(points, ({ entry }) => entry);
  const passages = standing.map((one) => ({ ...one, vector: topics.vectorOfText(one.text) }));

  return aged.map(({ entry, days }) => {
    const own = pointsByEntry.get(entry) ?? [];
    const near = own.flatMap((point) =>
      topics.nearest(topics.vectorOf(point), (other) => other.order > point.order).filter(isOneTopic),
    );
    const recurrence = [
      ...new Map(
        near.map(({ item, terms }) => [
          item.entry,
          { entry: item.entry, words: asWritten(item.text, terms.slice(0, 4)) },
        ]),
      ).values(),
    ];
    const vectors =
      passages.length > 0
        ? [...own.map((point) => topics.vectorOf(point)), topics.vectorOfText(said(entry, 'proposal'))]
        : [];
    const matches = vectors
      .flatMap((vector) =>
        passages
          .map((passage) => ({ passage, ...likeness(vector, passage.vector) }))
          .filter((match) => match.score >= LEAST_OVERLAP && isOneTopic(match)),
      )
      .sort((a, b) => a.score - b.score);
    const overlaps = [...new Map(matches.map((match) => [match.passage, match])).values()]
      .sort((a, b) => b.score - a.score)
      .slice(0, MOST_OVERLAPS)
      .map(({ passage: { file, start, text }, terms }) => ({
        file: file.path,
        line: file.position(start).line,
        quote: passageWith(text, terms),
      }));
    return { entry, days, recurrence, overlaps };
  });
}

export function evidenceOfAged({ recurrence, overlaps }: Aged): Evidence[] {
  if (recurrence.length + overlaps.length === 0)
    return [{ text: 'single instance: no newer entry and no standing text shares its terms' }];
  const dates = recurrence.map(({ entry }) => entry.date ?? 'undated').sort();
  const words = unique(recurrence.flatMap((one) => one.words)).slice(0, 5);
  return [
    ...(dates.length > 0
      ? [
          {
            text: `recurs in ${amount(dates.length, 'newer entry', 'newer entries')}: ${listed(dates)} (${words.join(', ')})`,
          },
        ]
      : []),
    ...overlaps.map(({ file, line, quote }) => ({ text: `overlaps ${file}:${line}: "${quote}"` })),
  ];
}

export function describeAged(aged: Aged): Observation {
  const { entry, days } = aged;
  const message = `the entry of ${entry.date} is ${amount(days, 'day')} old, and has no Promoted line: ${quoted(taskOf(entry) || said(entry, 'surprise'), 60)}`;
  return { severity: 'warning', ...placeOfEntry(entry), message, evidence: evidenceOfAged(aged) };
}
