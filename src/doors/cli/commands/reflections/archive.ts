import { amount } from '../../../../core/text/phrases.ts';
import { planOf } from '../../../../engine/files.ts';
import { keepPrivate } from '../../../../engine/privacy/keep-private.ts';
import { openLog, type Promoted, promotedEntries, requireArchive, whereIs } from '../../../../features/memory/index.ts';
import type { Paint } from '../../../../report/paint.ts';
import { printable } from '../../../../report/printable.ts';
import { protectionLines } from '../../../../report/protections.ts';
import { noteLines } from '../../../../report/text.ts';
import { collectPlan } from '../../collect.ts';
import { collectedOutcome } from '../../collected-outcome.ts';
import type { Invocation, Outcome } from '../../command.ts';
import type { CollectFlags } from '../../command-line.ts';
import { painterFor } from '../../output.ts';
import { tuneForShortRun } from '../../short-run.ts';
import { entryRef } from './entry-json.ts';

export async function archive(invocation: Invocation, flags: CollectFlags): Promise<Outcome> {
  await tuneForShortRun();
  const { root, context, notes } = await openLog({ ...invocation, writes: flags.execute, isListed: true });
  await requireArchive(context);
  const isIgnored = ({ entry }: Promoted): boolean =>
    entry.copies.some(({ file }) => context.policy.ignoresFile(file.path, 'promoted-reflection'));
  const promoted = (await promotedEntries(context)).map((one) =>
    isIgnored(one) ? { ...one, fix: undefined, reason: 'harness-gc.json ignores its file' } : one,
  );
  const [archived = [], refused = []] = [true, false].map((wanted) =>
    promoted.filter(({ fix }) => (fix !== undefined) === wanted),
  );
  const fixes = archived.flatMap(({ fix }) => fix ?? []);
  let plan = await planOf(context, fixes);
  // The applier does this too, so it is needed here only for a plan that is shown or saved before it is applied.
  if (!flags.execute || flags.savePlan !== undefined)
    ({ plan } = await keepPrivate({ root, env: invocation.env }, plan));
  const paint = painterFor(invocation.output);
  const extent = amount(archived.length, 'entry', 'entries');
  const preview = (): string[][] => [
    listing('Verified, for the archive:', archived, paint),
    listing('Staying in the log:', refused, paint),
    protectionLines(plan, paint),
    noteLines(notes, paint),
  ];

  const run = await collectPlan(invocation, flags, {
    root,
    plan,
    command: ['reflections', 'archive'],
    preview,
    question: `Archive ${extent}?`,
    summary: `Archived ${extent}`,
    outlook: `Would archive ${extent}`,
    nothing:
      promoted.length === 0
        ? 'No active entry has a Promoted line, so there is nothing to archive.'
        : 'Nothing can be archived.',
  });
  plan = run.applied ?? plan;
  const result = {
    archived: archived.map(({ entry, reason }) => ({ ...entryRef(entry), proof: reason })),
    refused: refused.map(({ entry, reason }) => ({ ...entryRef(entry), reason })),
    savedPlan: flags.savePlan,
  };
  return collectedOutcome(run, { plan, notes, preview, json: { result } });
}

function listing(title: string, entries: Promoted[], paint: Paint): string[] {
  const lines = entries.flatMap(({ entry, reason }) => [
    `  ${entry.date ?? 'undated   '}  ${printable(whereIs(entry))}`,
    `              ${paint('dim', printable(reason))}`,
  ]);
  return entries.length > 0 ? [paint('bold', title), ...lines] : [];
}
