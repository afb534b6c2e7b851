import type { CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { amount } from '../../../core/text/phrases.ts';
import { placeOf } from '../../../documents/edit.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { Reader } from '../../../documents/reader.ts';
import type { Examined } from '../../../documents/scope.ts';
import { daysSince, leadingDay } from '../../../formats/dates.ts';
import { nextAssessmentIn } from '../../../formats/harness-md/assessment.ts';
import { fieldIn, readFields } from '../../../formats/harness-md/fields.ts';
import { type Harness, splitAtHeadings } from '../../../formats/harness-md/harness.ts';
import { headingOf, type Line } from '../../../formats/harness-md/lines.ts';
import { daysOf, ruleNamed } from '../../../formats/harness-md/rules.ts';
import { assessmentsOf } from '../../memory/index.ts';
import { unclearDate } from './unclear-date.ts';

export const NO_AFFORDANCES = 'no affordances in HARNESS.md';
const REVIEW_DAYS = 180;

export async function unreviewedAffordances(context: CheckContext): Promise<Examined> {
  const reader = new Reader(context);
  const harness = await harnessOf(context, reader);
  const lines =
    harness?.sections.flatMap((section) => (/^affordances\b/.test(section.title) ? section.lines : [])) ?? [];
  const affordances = splitAtHeadings(lines).filter(
    (part) =>
      part[0]?.kind === 'live' &&
      !part.some(({ text }) => text.trim() === 'affordance-example') &&
      fieldIn(readFields(part), 'mode', 'identity', 'permission', 'last reviewed'),
  );
  if (!harness || affordances.length === 0) return { observations: [], files: [], problems: reader.problems };
  const marked = lines
    .map(({ text }) => /^affordance-review-threshold-days:\s*(\d+)/.exec(text.trim())?.[1])
    .find(Boolean);
  const most = marked ? Number(marked) : (daysOf(ruleNamed(harness, 'Affordance review staleness')) ?? REVIEW_DAYS);
  const observations = affordances.flatMap((part) => judgeAffordance(harness, part, most, context.now) ?? []);
  return { observations, files: [harness.file.path], problems: [] };
}

function judgeAffordance(
  { file }: Harness,
  [heading, ...body]: Line[],
  most: number,
  now: Date,
): Observation | undefined {
  const field = fieldIn(readFields(body.filter(({ kind }) => kind === 'live')), 'last reviewed');
  const [unclear] = field ? unclearDate(field.value, placeOf(file, field)) : [];
  if (unclear) return unclear;
  const day = leadingDay(field?.value ?? '');
  const days = day === undefined ? undefined : daysSince(day, now);
  // In the writer's time zone, it may be tomorrow already.
  if (!heading || (days !== undefined && days >= -1 && days <= most)) return undefined;
  const fault =
    days === undefined
      ? 'has no date of review'
      : days < 0
        ? `has a date of review in the future, ${day}`
        : `was last reviewed on ${day}, more than ${amount(most, 'day')} ago`;
  return {
    severity: 'warning',
    ...placeOf(file, field ?? heading),
    message: `the affordance "${headingOf(heading)?.title}" ${fault}`,
    evidence: [{ text: 'review it, and write that day as its "Last reviewed"' }],
  };
}

export async function lateAssessment(context: CheckContext): Promise<Examined> {
  const reader = new Reader(context);
  const [newest] = assessmentsOf(context);
  const file = newest === undefined ? undefined : await reader.text(newest);
  const next = file && nextAssessmentIn(file);
  if (!file || !next) return { observations: [], files: [], problems: reader.problems };
  const day = leadingDay(next.date);
  if (day === undefined)
    return { observations: unclearDate(next.date, placeOf(file, next)), files: [file.path], problems: [] };
  const observation: Observation = {
    severity: 'warning',
    ...placeOf(file, next),
    message: `the next assessment was due on ${day}`,
    evidence: [{ text: 'this one is the newest' }],
  };
  return { observations: daysSince(day, context.now) > 0 ? [observation] : [], files: [file.path], problems: [] };
}
