// GitHub's variables name the event's branch. A workflow can check out any other.

import { UserError } from '../../core/errors.ts';
import { Git } from '../../system/git/git.ts';
import type { Job } from './job.ts';

/** A detached HEAD counts if it is the tip of that branch. */
export async function hasCheckedOut({ cwd, env }: Job, branch: string): Promise<boolean> {
  const git = new Git(cwd, env);
  const current = await git.answer('symbolic-ref', '--quiet', 'HEAD');
  if (current !== undefined) return current === `refs/heads/${branch}`;
  const tip = await git.idOf(`refs/remotes/origin/${branch}`);
  return tip !== undefined && tip === (await git.idOf('HEAD'));
}

/** On the base branch nothing is new, so the gate would pass whatever the pull request does. */
export async function refuseBaseCheckout(job: Job): Promise<void> {
  const { GITHUB_EVENT_NAME: event, GITHUB_BASE_REF: base } = job.env;
  if (event === 'pull_request_target')
    throw new UserError('The gate does not run under pull_request_target, so nothing was checked.', {
      code: 'usage',
      hint: 'Start this workflow on pull_request. The gate only reads, so that works for forks too.',
    });
  const head = job.event('pull_request', 'head', 'sha');
  if (!base || head === undefined) return;
  const git = new Git(job.cwd, job.env);
  const contains = async (later: string, earlier: string): Promise<boolean> =>
    (await git.run(['merge-base', '--is-ancestor', '--end-of-options', earlier, later])).status === 0;
  if ((await contains(`refs/remotes/origin/${base}`, 'HEAD')) && !(await contains('HEAD', head)))
    throw new UserError(`${base} is checked out in place of the pull request, so nothing was checked.`, {
      code: 'usage',
      hint: 'Take "ref" out of the checkout step.',
    });
}

/** GitHub checks a pull request out as a merge into its base. That first parent is there with `fetch-depth: 2`, too. */
export async function baseOfPullRequest(job: Job): Promise<string | undefined> {
  const branch = job.env.GITHUB_BASE_REF;
  if (!branch) return undefined;
  const { status, stdout } = await new Git(job.cwd, job.env).run(['rev-parse', 'HEAD^1', 'HEAD^2']);
  const [first, second] = stdout.toString().split('\n');
  return status === 0 && second === job.event('pull_request', 'head', 'sha') ? first : `origin/${branch}`;
}
