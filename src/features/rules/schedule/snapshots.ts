import type { CheckContext, Files } from '../../../core/check.ts';
import { compareText } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { nameOf } from '../../../core/paths.ts';
import { listFolder } from '../../../core/snapshot/locate.ts';
import { amount } from '../../../core/text/phrases.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { wholeFile } from '../../../documents/edit.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { Reader } from '../../../documents/reader.ts';
import type { Examined } from '../../../documents/scope.ts';
import { daysSince, leadingDay } from '../../../formats/dates.ts';
import { type Harness, liveLinesOf } from '../../../formats/harness-md/harness.ts';
import { daysOf, ruleNamed } from '../../../formats/harness-md/rules.ts';
import { unclearDate } from './unclear-date.ts';

const SNAPSHOTS = 'observability/snapshots';
export const ARCHIVE = 'observability/archive';
export const NO_SNAPSHOTS = `no snapshots in ${SNAPSHOTS}`;

const CADENCE_DAYS: Record<string, number> = { weekly: 10, fortnightly: 21, monthly: 30 };
const DEFAULT_DAYS = 30;

/** The health snapshots of a folder, from the oldest. A fresh clone resets mtimes, so their names date them. */
export function snapshotsOf({ snapshot }: Files, folder = SNAPSHOTS): { path: string; day: string }[] {
  return listFolder(snapshot, folder)
    .flatMap((path) => {
      const day = isMarkdown(path) ? leadingDay(nameOf(path)) : undefined;
      return day !== undefined && (folder === SNAPSHOTS || /snapshot/i.test(nameOf(path))) ? { path, day } : [];
    })
    .sort((a, b) => compareText(a.day, b.day));
}

export async function staleSnapshot(context: CheckContext): Promise<Examined> {
  // Archiving the last one must not make the project look as if it took none.
  const all = [...snapshotsOf(context, ARCHIVE), ...snapshotsOf(context)].sort((a, b) => compareText(a.day, b.day));
  // A mistyped year would hide every later lapse.
  const newest = all.findLast(({ day }) => daysSince(day, context.now) >= -1) ?? all[0];
  const unclear = listFolder(context.snapshot, SNAPSHOTS)
    .filter(isMarkdown)
    .flatMap((path) => unclearDate(nameOf(path), wholeFile(path)));
  // Any of them may be the newest.
  if (!newest || unclear.length > 0)
    return { observations: unclear, files: unclear.map(({ file }) => file), problems: [] };
  const reader = new Reader(context);
  const { days: most, source } = limitOf(await harnessOf(context, reader));
  const days = daysSince(newest.day, context.now);
  const observation: Observation = {
    severity: 'warning',
    ...wholeFile(newest.path),
    message: `the newest snapshot, of ${newest.day}, is more than ${amount(most, 'day')} old`,
    evidence: [{ text: `${source} sets that limit` }],
  };
  return { observations: days > most ? [observation] : [], files: [newest.path], problems: reader.problems };
}

/** The stricter of the limits that the project has set. */
function limitOf(harness: Harness | undefined): { days: number; source: string } {
  const text = (harness ? liveLinesOf(harness, /^observability/) : []).map((line) => line.text).join('\n');
  const cadence = /snapshot\s+cadence\W+(weekly|fortnightly|monthly)/i.exec(text)?.[1]?.toLowerCase();
  const rule = ruleNamed(harness, 'Snapshot staleness');
  const limits = [
    { days: daysOf(rule), source: `the rule "${rule?.name}"` },
    { days: CADENCE_DAYS[cadence ?? ''], source: `the ${cadence} cadence in ${harness?.file.path}` },
  ].flatMap(({ days, source }) => (days === undefined ? [] : { days, source }));
  return limits.sort((a, b) => a.days - b.days)[0] ?? { days: DEFAULT_DAYS, source: 'the default cadence' };
}
