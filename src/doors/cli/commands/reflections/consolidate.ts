import { keptCheck } from '../../../../engine/kept/kept-check.ts';
import { consolidationChecks } from '../../../../features/memory/index.ts';
import { plain } from '../../../../report/paint.ts';
import { mayAsk } from '../../collect.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { fixStepsFor, recoverForFix } from '../../fix-steps.ts';
import { columnsFor, painterFor } from '../../output.ts';
import { tuneForShortRun } from '../../short-run.ts';
import { type FixFlags, fix, fixOptionsOf, takeFixSteps } from '../fix.ts';

export async function consolidate(
  invocation: Invocation,
  { session = false, ...given }: FixFlags & { session?: boolean },
): Promise<Outcome> {
  const command = ['reflections', 'consolidate', ...(session ? ['--session'] : [])];
  const flags = { ...given, command, checks: consolidationChecks(session) };
  return session ? afterSession(invocation, flags) : fix(invocation, flags);
}

/** Most sessions add nothing to the log, so the answer is kept. That of a run which writes or asks is not. */
async function afterSession(invocation: Invocation, flags: FixFlags): Promise<Outcome> {
  invocation.progress.update('Checking');
  const { format, output: file } = invocation;
  const [options, paint] = [fixOptionsOf(invocation, flags), painterFor(file)];
  const notes = await recoverForFix(options);
  const shownAs = [format, columnsFor(file), paint === plain, mayAsk(invocation, flags), process.cwd()];
  const { status, output } = await keptCheck(options, {
    key: ['consolidate', { ...flags, checks: undefined }, notes, shownAs],
    async load({ env = invocation.env }) {
      await tuneForShortRun();
      return async (examination) => {
        const steps = await fixStepsFor(examination, { ...options, env }, notes);
        const outcome = await takeFixSteps({ ...invocation, env }, flags, steps);
        return { status: outcome.status, output: await outcome.render(format, paint) };
      };
    },
  });
  return { status, render: () => output };
}
