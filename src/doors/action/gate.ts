import { runCheck } from '../../engine/check.ts';
import { renderGithub } from '../../report/github.ts';
import { renderMarkdown } from '../../report/markdown.ts';
import type { Outcome } from '../cli/command.ts';
import { ignoreHintFor } from '../cli/command-line.ts';
import { statusOf } from '../cli/commands/check.ts';
import { deliver } from '../cli/output.ts';
import { tuneForShortRun } from '../cli/short-run.ts';
import { baseOfPullRequest, refuseBaseCheckout } from './checkout.ts';
import type { Job } from './job.ts';

/** On a pull request, only what it made stale counts. */
export async function gate(job: Job): Promise<Outcome['status']> {
  await refuseBaseCheckout(job);
  const { cwd, env } = job;
  const failOn = job.choice('fail-on', ['error', 'warning', 'never']);
  const base = (await baseOfPullRequest(job)) ?? job.event('merge_group', 'base_sha');
  const only = job.input('only')?.split(/[\s,]+/);
  const since = job.input('since') ?? base;
  await tuneForShortRun();
  const report = await runCheck({
    cwd,
    env,
    since,
    only,
    onNotice: job.log,
    trust: job.isOn('trust', false),
  });
  await deliver(renderGithub(report));
  const ignore = ignoreHintFor({ cwd: process.cwd() }, { only, since });
  job.summarize(renderMarkdown(report, { fix: 'harness-gc fix', ignore }));
  job.output({ findings: report.findings.length });
  return statusOf(report, failOn);
}
