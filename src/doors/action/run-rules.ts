import { UserError } from '../../core/errors.ts';
import {
  asCheckReport,
  choose,
  examineRules,
  executeRun,
  findingsLeft,
  issueLines,
  openFiling,
  openProposal,
  type Proposal,
  renderRunMarkdown,
  ruleHeading,
  totalsSentence,
} from '../../features/rules/index.ts';
import { annotation, renderGithub } from '../../report/github.ts';
import { plain } from '../../report/paint.ts';
import type { Outcome } from '../cli/command.ts';
import { deliver } from '../cli/output.ts';
import { statusOfRun } from '../cli/run-status.ts';
import { hasCheckedOut } from './checkout.ts';
import type { Job } from './job.ts';

const BOT = { name: 'github-actions[bot]', email: '41898282+github-actions[bot]@users.noreply.github.com' };

export async function runRules(job: Job): Promise<Outcome['status']> {
  const { cwd } = job;
  const identity = {
    GIT_AUTHOR_NAME: BOT.name,
    GIT_AUTHOR_EMAIL: BOT.email,
    GIT_COMMITTER_NAME: BOT.name,
    GIT_COMMITTER_EMAIL: BOT.email,
  };
  const env = { ...job.env, ...identity };
  const failOn = job.choice('fail-on', ['never', 'error', 'warning']);
  const [due, trust, files, proposes] = [
    job.isOn('due', true),
    job.isOn('trust', false),
    job.isOn('issues', true),
    job.isOn('pull-request', true),
  ];
  const [base = '', head = 'harness-gc/fixes'] = [job.env.GITHUB_REF_NAME, job.input('branch')];
  if (head === base || head.startsWith('-'))
    throw new UserError(`The input "branch" cannot be "${head}".`, {
      code: 'usage',
      hint: 'Name a branch that holds nothing but fixes.',
    });
  // What one branch has mended must close no issue.
  const isDefaultBranch =
    !job.env.GITHUB_BASE_REF &&
    base === (job.event('repository', 'default_branch') ?? base) &&
    (await hasCheckedOut(job, base));

  const failures: UserError[] = [];
  const keep = (error: unknown): undefined => {
    if (!(error instanceof UserError)) throw error;
    failures.push(error);
  };
  const proposal: Proposal | undefined =
    isDefaultBranch && proposes
      ? await openProposal({ cwd, env: job.envWithToken, head, base, committer: BOT.email }).catch(keep)
      : undefined;
  const names = job.input('rules')?.split(/\s*\n\s*/) ?? [];
  let run = await examineRules({
    cwd,
    env,
    names,
    due,
    trust,
    agent: job.input('agent'),
    also: proposal?.waiting,
    writes: isDefaultBranch,
    onNotice: job.log,
  });
  if (isDefaultBranch) {
    const filing = files && run.rules.length > 0 ? await openFiling(run, job.envWithToken) : undefined;
    // Without a pull request, a fix would end with the job. It is filed like any other finding.
    run = await executeRun(proposes ? run : await choose(run, []), {
      commit: true,
      filing,
      publish: async (done) => proposal?.publish(done) ?? !proposes,
    });
  } else run.notes.push('This is not the default branch, so nothing was fixed, filed or recorded.');
  run.errors.push(...failures);

  const lines = [
    ...run.rules.map((rule) => ruleHeading(run, rule, plain)),
    ...issueLines(run, plain).flat(),
    ...(run.links ?? []).map(({ text, url }) =>
      annotation(proposal?.url ? 'notice' : 'warning', { title: 'harness-gc' }, [`${text}: ${url}`]),
    ),
  ];
  await deliver(`${lines.map((line) => `${line}\n`).join('')}${renderGithub(asCheckReport(run), totalsSentence(run))}`);
  job.summarize(renderRunMarkdown(run));
  job.output({ findings: findingsLeft(run).length, 'pull-request': proposal?.url ?? '' });
  return statusOfRun(run, failOn);
}
