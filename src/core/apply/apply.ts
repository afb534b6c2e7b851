import { Refusal } from '../errors.ts';
import type { Journal } from '../journal/journal.ts';
import type { Run, RunLabel } from '../journal/run.ts';
import type { Plan } from '../plan/plan.ts';
import { compile } from './compile.ts';
import { verifyInputs } from './inputs.ts';
import { explainVanished } from './refusals.ts';
import type { Step } from './step.ts';
import { transact } from './transaction.ts';
import type { WriteScope } from './write-scope.ts';

const CLOCK_SLACK_MS = 60_000;

/** Applies a plan whole, or throws. Call `recover` first. */
export async function applyPlan(
  journal: Journal,
  writeScope: WriteScope,
  plan: Plan,
  label: RunLabel,
  signal?: AbortSignal,
): Promise<Run> {
  const known = journal.runs(writeScope.project);
  const verifyWith = (steps: Step[]): Promise<void> =>
    verifyInputs(writeScope, plan.inputs, steps).catch(explainVanished);
  const work = await compile(writeScope, plan).catch(async (error: unknown) => {
    // If the failure came from a plan that is out of date, report that instead.
    await verifyWith([]);
    return explainVanished(error);
  });
  const verify = (): Promise<void> => verifyWith(work.steps);
  // Checked before the lock too, so that an outdated plan leaves no trace at all.
  await verify();
  return transact({ journal, writeScope, label, work, known, verify, signal });
}

/** With a mistyped year in `--now`, everything would be old enough to delete. */
export function refuseFutureDeletion({ operations }: Plan, now: Date | undefined): void {
  if (now === undefined || now.getTime() <= Date.now() + CLOCK_SLACK_MS) return;
  const deletion = operations.find(
    (operation) =>
      operation.op === 'remove' ||
      (operation.op === 'edit' &&
        (operation.cuts !== undefined ||
          operation.edits.some(({ expected, replacement }) => expected.length > 0 && replacement.length === 0))),
  );
  if (!deletion) return;
  const what = `--now ${now.toISOString()} is in the future, and the plan deletes from ${deletion.path}`;
  throw new Refusal(`${what}. No files were modified.`, {
    code: 'future-now',
    hint: 'Check the date, or leave --now out.',
  });
}
