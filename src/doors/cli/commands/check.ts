import type { CheckReport } from '../../../core/report.ts';
import { openAndExamine } from '../../../engine/check.ts';
import type { Invocation, Outcome } from '../command.ts';
import { commandLine, fixCommandFor } from '../command-line.ts';
import { type FailOn, failsAt } from '../exit-codes.ts';
import { loadReporter } from '../reporter.ts';
import { checkOptionsOf, type ScopeFlags } from '../scope-flags.ts';

interface CheckFlags extends ScopeFlags {
  at?: string;
  staged?: boolean;
  failOn: FailOn;
}

export async function check(invocation: Invocation, flags: CheckFlags): Promise<Outcome> {
  invocation.progress.update('Checking');
  // A past commit cannot be fixed.
  const fixCommand = flags.at === undefined ? fixCommandFor(invocation, flags) : undefined;
  const reviewCommand = fixCommand && commandLine(invocation.cwd, 'review');
  const options = { ...checkOptionsOf(invocation, flags), at: flags.at, staged: flags.staged };
  // The check is started first, so that the reporter loads while git is at work.
  const [examined, render] = await Promise.all([
    openAndExamine(options),
    loadReporter(invocation.format, { ...options, fixCommand, reviewCommand }),
  ]);
  return { status: statusOf(examined.report, flags.failOn), render: (_, paint) => render(examined, paint) };
}

export function statusOf({ checks, findings }: CheckReport, failOn: FailOn): Outcome['status'] {
  if (checks.some(({ status }) => status === 'failed')) return 'failed';
  return failsAt(failOn, findings) ? 'findings' : 'done';
}
