import { applyPlan, refuseFutureDeletion } from '../core/apply/apply.ts';
import { filesOnDisk } from '../core/apply/base-files.ts';
import { describeRecovery, recover, reporting } from '../core/apply/recover.ts';
import { outdated } from '../core/apply/refusals.ts';
import { rehearse } from '../core/apply/rehearse.ts';
import type { Recovery } from '../core/apply/rollback.ts';
import type { RunLabel } from '../core/journal/run.ts';
import type { Plan } from '../core/plan/plan.ts';
import { type Attestation, readSavedPlan, writeSavedPlan } from '../core/plan/saved-plan.ts';
import { currentBranch } from '../system/git/repository.ts';
import { extensions } from './extensions.ts';
import { keepPrivate } from './privacy/keep-private.ts';
import { refuseExposedPlan } from './privacy/plan-file.ts';
import { type JournalOptions, openJournal } from './project-journal.ts';

export interface Execution {
  runId: string;
  /** As it was applied: with the modes and ignore rules that keep private text private. */
  plan: Plan;
  /** Interrupted runs that were closed first. */
  recovered: Recovery[];
  /** Sentences that the user should see: those recoveries, any limit on undo, and who does not see the change yet. */
  notes: string[];
}

export interface ExecuteOptions extends JournalOptions, Omit<RunLabel, 'branch' | 'undoes'> {
  plan: Plan;
  now?: Date;
}

/**
 * Rolls back interrupted runs. A command that is going to write calls this before it plans: half-written files would
 * give it half a plan, or none.
 */
export async function recoverRuns(options: JournalOptions): Promise<Pick<Execution, 'recovered' | 'notes'>> {
  const { journal, writeScope } = openJournal(options);
  const recovered = await recover(journal, writeScope);
  return { recovered, notes: recovered.map(describeRecovery) };
}

/** For a preview: throws what applying the plan would be refused for, so that it is not offered. */
export function rehearsePlan(options: JournalOptions & { plan: Plan }): void {
  rehearse(filesOnDisk(openJournal(options).writeScope), options.plan.operations);
}

/** Applies a plan that was just made, whole or not at all. */
export async function executePlan(options: ExecuteOptions): Promise<Execution> {
  refuseFutureDeletion(options.plan, options.now);
  const { recovered } = await recoverRuns(options);
  return reporting(recovered, async () => {
    const [restored] = recovered.flatMap((recovery) => recovery.restored);
    if (restored !== undefined) throw outdated(restored);
    return run(options, recovered);
  });
}

export async function savePlan(options: {
  root: string;
  plan: Plan;
  file: string;
  summary?: string;
  attestation?: Attestation;
  now?: Date;
  env?: NodeJS.ProcessEnv;
}): Promise<void> {
  const { plan, file, summary, attestation, now, env } = options;
  const { project } = openJournal(options).writeScope;
  await refuseExposedPlan({ project, file, env }, plan);
  writeSavedPlan(file, {
    project,
    summary,
    now: now?.toISOString(),
    attestation,
    plan,
  });
}

/** A plan without operations makes no run. */
export async function applySavedPlan(
  options: JournalOptions & { file: string; now?: Date },
): Promise<Omit<Execution, 'runId'> & { runId?: string }> {
  const saved = await readSavedPlan(options.file, openJournal(options).writeScope.project);
  const { plan, summary = 'Apply a saved plan' } = saved;
  refuseFutureDeletion(plan, options.now);
  if (saved.now !== undefined) refuseFutureDeletion(plan, new Date(saved.now));
  const { recovered, notes } = await recoverRuns(options);
  if (plan.operations.length === 0) return { plan, recovered, notes };
  if (saved.attestation) {
    const hooks = await extensions().runHooks();
    const done = await hooks.applyAttested({ ...options, command: 'apply', summary }, plan, saved.attestation);
    return { plan, recovered, runId: done.runId, notes: [...notes, ...done.notes] };
  }
  return reporting(recovered, () => run({ ...options, plan, command: 'apply', summary }, recovered));
}

async function run(options: ExecuteOptions, recovered: Recovery[]): Promise<Execution> {
  const { plan, notes: hidden } = await keepPrivate(options, options.plan);
  const { command, summary, byHook, id: given, partOf, attests, env = process.env } = options;
  const { journal, writeScope } = openJournal(options);
  const hooks = await extensions().runHooks();
  const branch = await currentBranch(writeScope.project, env);
  const { id } = await applyPlan(
    journal,
    writeScope,
    plan,
    {
      command,
      summary,
      byHook,
      branch,
      id: given,
      partOf,
      attests,
    },
    options.signal,
  );
  const isCi = !['', '0', 'false'].includes(env.CI ?? '');
  const limits = isCi ? ['In CI, undo ends with the job: the originals are kept on this machine only.'] : [];
  const unseen = hooks.afterApply(
    writeScope.project,
    plan.operations.map(({ path }) => path),
  );
  return { runId: id, plan, recovered, notes: [...recovered.map(describeRecovery), ...hidden, ...limits, ...unseen] };
}
