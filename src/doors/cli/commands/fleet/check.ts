import type { Job } from '../../../../features/fleet/index.ts';
import { checkFleet, fleetJson, loadFleetPage, renderFleet, standingOf } from '../../../../features/fleet/index.ts';
import { printJson } from '../../../../report/json.ts';
import { printable } from '../../../../report/printable.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { commandLine, flagWords } from '../../command-line.ts';
import { type FailOn, failsAt } from '../../exit-codes.ts';
import { usageError } from '../../invocation.ts';
import { workerOptionsOf } from './worker-options.ts';

type Flags = Job['selection'] & {
  githubOrg?: string[];
  workers?: number;
  queue?: string;
  timeout: number;
  failOn: FailOn;
};

export async function check(invocation: Invocation, sources: string[], flags: Flags): Promise<Outcome> {
  const { cwd, now, progress } = invocation;
  const { only, skip, all, docs, githubOrg: organisations = [], timeout: seconds } = flags;
  // CI leaves the variable empty when its secret is not set.
  const queue = flags.queue || undefined;
  if ([...sources, ...organisations].includes(''))
    throw usageError('A source is empty.', 'Leave it out, or write "." for this folder.');
  progress.update('Listing repositories');
  const fleet = await checkFleet({
    ...workerOptionsOf(invocation, flags.workers, queue !== undefined),
    cwd,
    now,
    sources,
    organisations,
    queue,
    seconds,
    selection: { only, skip, all, docs, baseline: flags.baseline },
    onSettled: (result, done, total) =>
      progress.step(printable(`[${done}/${total}] ${result.source}: ${standingOf(result)}`)),
    onNotice: progress.step,
  });
  const { repositories } = fleet;
  const selecting = flagWords({ only, skip, all, docs, baseline: flags.baseline });
  const pageCommand = (commit: string): string =>
    commandLine(process.cwd(), 'check', '--at', commit, ...selecting, '--format', 'html', '--output', 'gc.html');
  const hasFindings = repositories.some(({ report }) => failsAt(flags.failOn, report.findings));
  return {
    status: repositories.some(({ status }) => status === 'failed') ? 'failed' : hasFindings ? 'findings' : 'done',
    async render(format, paint) {
      if (format === 'html') return (await loadFleetPage()).renderFleetPage(fleet, pageCommand);
      return format === 'json' ? printJson(fleetJson(fleet)) : renderFleet(fleet, paint);
    },
  };
}
