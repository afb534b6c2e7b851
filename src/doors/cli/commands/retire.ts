import { amount } from '../../../core/text/phrases.ts';
import { executePlan, rehearsePlan } from '../../../engine/apply.ts';
import type { RetireOptions } from '../../../features/crewhaus/index.ts';
import { type Course, planRestore, planRetirement } from '../../../features/crewhaus/index.ts';
import { printable } from '../../../report/printable.ts';
import { tableLines } from '../../../report/table.ts';
import { noteLines } from '../../../report/text.ts';
import { doneLine } from '../closing.ts';
import { seekConsent } from '../collect.ts';
import { collectedOutcome } from '../collected-outcome.ts';
import type { Invocation, Outcome } from '../command.ts';
import { type CollectFlags, commandLine, flagWords } from '../command-line.ts';
import { painterFor } from '../output.ts';
import { syncLines } from './knowledge-text.ts';

type RetireFlags = CollectFlags & Omit<RetireOptions, 'cwd' | 'env'> & { restore?: string };

const STOPS = {
  gate: { code: 'audit-broken', hint: 'Restore the audit log from a backup, or pass --force-unverified.' },
  step: { code: 'step-failed', hint: 'Mend the cause, and run it again with a new archive.' },
};

export async function retire(invocation: Invocation, flags: RetireFlags): Promise<Outcome> {
  const { cwd, now, env, progress } = invocation;
  const options = { ...flags, cwd, now, env, writes: flags.execute };
  if (flags.restore !== undefined) return restore(invocation, flags, { ...options, restore: flags.restore });
  progress.update('Planning');
  const { subject, foreseen, execute } = await planRetirement(options);
  const { specName, archive, activePins } = subject;
  const isEmpty = foreseen.plan.operations.length === 0;
  const notes = [
    ...subject.notes,
    ...(isEmpty ? [] : ['An archive is a byte-exact copy. Its transcripts and tokens are not redacted.']),
  ];
  const paint = painterFor(invocation.output);
  const lines = ({ outcomes }: Course, hasRun: boolean): string[][] => [
    tableLines(outcomes.map(({ step, ok, detail }) => [markOf(ok, hasRun), step, detail])),
    foreseen.knowledge && !hasRun ? syncLines(foreseen.knowledge) : [],
    noteLines(notes, paint),
  ];
  const outlook = foreseen.stopped
    ? `Would stop there, and only log that in ${archive.folder}`
    : `Would retire ${specName} to ${archive.folder}`;
  const offer = {
    command: retireWords(flags),
    preview: () => lines(foreseen, false),
    question: `${outlook}. Go on?`,
    outlook,
  };
  const { wasShown, instead } = isEmpty
    ? { wasShown: false, instead: `${specName} has no live state, so there is nothing to retire.` }
    : await seekConsent(invocation, flags, offer);
  const summary = `Retired ${specName} to ${archive.folder}`;
  const done = instead === undefined ? await execute(summary) : undefined;

  const { outcomes, stopped } = done ?? foreseen;
  const failed = outcomes.findLast(({ ok }) => !ok);
  const message = `${specName} ${done ? 'was not' : 'would not be'} retired, since ${failed?.step} failed: ${failed?.detail.replace(/\.$/, '')}. ${done ? 'This run left the live harness' : 'The live harness is'} untouched.`;
  const error = stopped && { ...STOPS[stopped], message };
  const wayBack = `After 30 days: ${commandLine(cwd, 'retire', '--restore', archive.folder)}`;
  const verdict = error
    ? [error.message, error.hint, ...(done ? [`The log is in ${archive.folder}.`] : [])]
    : [instead ?? `${doneLine(cwd, { summary, runId: done?.series.id })}. ${wayBack}`];
  const late = [...(done?.series.notes ?? [])];
  const result = {
    specName,
    archive: archive.folder,
    activePins: activePins.map(({ isDangling, ...pin }) => pin),
    outcomes,
    knowledge: foreseen.knowledge,
    archived: done?.log.archived ?? false,
  };
  const status = stopped === 'gate' ? 'findings' : stopped ? 'failed' : 'done';
  return collectedOutcome(
    { runId: done?.series.id, notes: late, wasShown: wasShown && !error, verdict: verdict.join(' ') },
    {
      plan: foreseen.plan,
      notes,
      preview: () => lines({ outcomes }, done !== undefined),
      json: { error, result },
      status,
    },
  );
}

async function restore(
  invocation: Invocation,
  flags: RetireFlags,
  options: Parameters<typeof planRestore>[0],
): Promise<Outcome> {
  const { cwd, now, env, progress } = invocation;
  progress.update('Verifying the archive');
  const { root, roots, specName, verified, plan, notes } = await planRestore(options);
  if (!flags.execute) rehearsePlan({ root, roots, env, plan });
  const paint = painterFor(invocation.output);
  const preview = (): string[][] => [
    verified > 0 ? [`The archive's seal lists ${amount(verified, 'file')}, and each was checked.`] : [],
    noteLines(notes, paint),
  ];
  const offer = {
    command: retireWords(flags),
    preview,
    question: printable(`Restore ${specName}?`),
    outlook: `Would restore ${specName}`,
  };
  const { wasShown, instead } =
    plan.operations.length > 0
      ? await seekConsent(invocation, flags, offer)
      : { wasShown: false, instead: `${specName} is here already.` };
  const summary = `Restored ${specName}`;
  const done =
    instead === undefined
      ? await executePlan({ root, roots, plan, now, env, command: 'retire --restore', summary })
      : undefined;
  const verdict = instead ?? doneLine(cwd, { summary, runId: done?.runId });
  return collectedOutcome(
    { notes: [], ...done, wasShown, verdict },
    { plan, notes, preview, json: { result: { specName, verified } } },
  );
}

function markOf(ok: boolean, hasRun: boolean): string {
  if (hasRun) return ok ? 'ok' : 'FAILED';
  return ok ? 'planned' : 'would fail';
}

function retireWords({ spec, ...flags }: RetireFlags): string[] {
  return ['retire', ...(spec === undefined ? [] : [spec]), ...flagWords(flags)];
}
