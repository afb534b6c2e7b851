import { amount } from '../../../../core/text/phrases.ts';
import { quoted } from '../../../../core/text/quoting.ts';
import {
  type Aged,
  agedEntries,
  evidenceOfAged,
  idOf,
  openLog,
  requireArchive,
  reviewRuleOf,
  said,
  taskOf,
  thresholdOf,
  whereIs,
} from '../../../../features/memory/index.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { plainOutcome } from '../../plain-outcome.ts';
import { entryRef } from './entry-json.ts';

export async function review(invocation: Invocation, { olderThan }: { olderThan?: number }): Promise<Outcome> {
  const { context, notes } = await openLog(invocation);
  await requireArchive(context);
  const threshold = olderThan ?? thresholdOf(await reviewRuleOf(context));
  const aged = await agedEntries(context, threshold);
  const entries = aged.map(({ entry, days, recurrence, overlaps }) => ({
    ...entryRef(entry),
    days,
    recurrence: recurrence.map((other) => ({ ...entryRef(other.entry), terms: other.words })),
    overlaps,
    singleInstance: recurrence.length + overlaps.length === 0,
  }));
  const summary = `${amount(aged.length, 'entry', 'entries')} without a Promoted line ${aged.length === 1 ? 'is' : 'are'} older than ${amount(threshold, 'day')}.`;
  const next =
    aged.length > 0
      ? ['To settle one: harness-gc reflections promote ID, with --lesson, --close, --aged-out or --superseded-by']
      : [];
  return plainOutcome({
    json: { notes, result: { threshold, entries } },
    lines: [...aged.flatMap(linesOf), ...notes.map((note) => `note: ${note}`), summary, ...next],
  });
}

function linesOf(aged: Aged): string[] {
  const { entry, days } = aged;
  const fields = Object.entries({ Task: taskOf(entry), Surprise: said(entry, 'surprise') }).filter(
    ([, value]) => value !== '',
  );
  return [
    `[${idOf(entry)}] ${entry.date}, ${amount(days, 'day')} old, ${whereIs(entry)}`,
    ...fields.map(([name, value]) => `  ${name}: ${quoted(value, 160)}`),
    ...evidenceOfAged(aged).map(({ text }) => `  - ${text}`),
    '',
  ];
}
