import type { CheckReport } from '../../../core/report.ts';
import { checkAndKeep, type Presentation } from '../../../engine/kept/keep.ts';
import { keptCheck } from '../../../engine/kept/kept-check.ts';
import type { Commands } from '../../../report/next-steps.ts';
import type { Invocation, Outcome } from '../command.ts';
import { commandLine, fixCommandFor, ignoreHintFor } from '../command-line.ts';
import { type FailOn, failsAt } from '../exit-codes.ts';
import { keyOfLine, nameOfLine, type Printed } from '../kept-output.ts';
import { columnsFor, painterFor } from '../output.ts';
import { loadReporter } from '../reporter.ts';
import { checkOptionsOf, type ScopeFlags } from '../scope-flags.ts';
import { tuneForShortRun } from '../short-run.ts';

export interface CheckFlags extends ScopeFlags {
  at?: string;
  staged?: boolean;
  failOn: FailOn;
}

export async function check(invocation: Invocation, flags: CheckFlags): Promise<Outcome> {
  invocation.progress.update('Checking');
  const { format, output: file } = invocation;
  const [columns, paint] = [columnsFor(file), painterFor(file)];
  const options = { ...checkOptionsOf(invocation, flags), at: flags.at, staged: flags.staged };
  const presentation: Presentation<Printed> = {
    key: keyOfLine(file),
    async load(watched) {
      const setting = { ...watched, commands: commandsFor(invocation, flags), columns };
      const [render] = await Promise.all([loadReporter(format, setting), tuneForShortRun()]);
      return async (examined) => ({
        status: statusOf(examined.report, flags.failOn),
        output: await render(examined, paint),
      });
    },
  };
  // For stdout, the launcher has already looked for a kept answer.
  const { status, output } = await (file === undefined
    ? checkAndKeep(nameOfLine(), options, presentation)
    : keptCheck(options, presentation));
  return { status, render: () => output };
}

export function commandsFor(invocation: Invocation, flags: CheckFlags): Commands {
  // Nothing can be done about a past commit.
  if (flags.at !== undefined) return {};
  const { cwd } = invocation;
  const { paths, only, skip, docs, user, trust } = flags;
  const isGate = flags.staged || flags.since !== undefined;
  return {
    fix: fixCommandFor(invocation, flags),
    review: isGate ? undefined : commandLine(cwd, 'review'),
    stage: flags.staged ? 'git add FILE' : undefined,
    trim: commandLine(cwd, 'trim'),
    ignore: ignoreHintFor(invocation, flags),
    baseline:
      isGate || user ? undefined : fixCommandFor(invocation, { command: ['baseline'], paths, only, skip, docs, trust }),
  };
}

export function statusOf({ checks, findings }: CheckReport, failOn: FailOn): Outcome['status'] {
  if (checks.some(({ status }) => status === 'failed')) return 'failed';
  return failsAt(failOn, findings) ? 'findings' : 'done';
}
