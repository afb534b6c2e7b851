import { UserError } from '../../../core/errors.ts';
import { DEFAULT_POLICY } from '../../../core/policy/policy.ts';
import { FixBranch } from '../../../system/git/fix-branch.ts';
import { openRepository } from '../../../system/git/repository.ts';
import { connect } from '../../../system/github/client.ts';
import { Pulls } from '../../../system/github/pulls.ts';
import { findTarget, findToken, noTarget } from '../../../system/github/target.ts';
import { fixesByRule } from '../apply-fixes.ts';
import type { RuleRun } from '../examine-rules.ts';
import { RULE_TRAILER } from '../report/commit-message.ts';
import { pullRequestText } from '../report/pull-request.ts';

const SETTING = 'Settings > Actions > General > "Allow GitHub Actions to create and approve pull requests"';

export interface Proposal {
  /** The keys of the rules whose fixes wait on the branch. They must run again, or the new branch would lack them. */
  waiting: string[];
  /** Of the open pull request, once it is published. */
  url?: string;
  /** False if the fixes have to wait. What people should know joins the run's notes. */
  publish(run: RuleRun): Promise<boolean>;
}

interface Setting {
  cwd: string;
  env: NodeJS.ProcessEnv;
  head: string;
  base: string;
  /** The address that our own commits have. */
  committer: string;
}

/** Why this run cannot tell which of the waiting fixes are still needed. */
async function doubtAbout(
  { rules, errors, project }: RuleRun,
  waiting: string[],
  isProposed: boolean,
): Promise<string | undefined> {
  const unsure = rules.find(
    ({ key, status }) => waiting.includes(key) && (status === 'failed' || (status === 'skipped' && isProposed)),
  );
  if (unsure) return `the rule "${unsure.name}" ${unsure.status === 'failed' ? 'failed' : 'was skipped'}`;
  return errors.length > 0 ? 'fixing failed' : waiting.length > 0 ? project.context.history.gap() : undefined;
}

/** One branch and one pull request hold all the fixes that are not merged yet. */
export async function openProposal({ cwd, env, head, base, committer }: Setting): Promise<Proposal> {
  const [repository, target] = await Promise.all([openRepository(cwd, env), findTarget(cwd, env)]);
  if (typeof repository === 'string' || repository.head === undefined) {
    throw new UserError('A pull request needs a clone with a commit.', {
      code: 'no-repository',
      hint: 'Put actions/checkout before this step.',
    });
  }
  if (!target) throw noTarget();
  const start = repository.head;
  const token = await findToken(target, env);
  const branch = new FixBranch(repository.git, head, new URL(target.web).origin, token);
  const pulls = new Pulls(connect(target, token, DEFAULT_POLICY.limits.networkSeconds), target, { head, base });
  const [remote, pull] = await Promise.all([branch.fetch(), pulls.latest()]);
  const isOfTip = pull !== undefined && pull.tip === remote?.tip;
  // A squashed branch keeps commits that its base will never have.
  const commits = isOfTip && pull.state === 'merged' ? [] : (remote?.commits ?? []);
  const keys = commits.map(({ message }) => new RegExp(`^${RULE_TRAILER}: (\\S+)$`, 'm').exec(message)?.[1]);
  const isTaken = keys.includes(undefined) || commits.some((commit) => commit.committer !== committer);

  const proposal: Proposal = {
    waiting: isTaken ? [] : keys.map((key = '') => decodeURIComponent(key)),
    async publish(run) {
      const fixes = [...fixesByRule(run)].flatMap(([rule, findings]) =>
        rule?.commit ? { name: rule.name, findings } : [],
      );
      const why = isTaken
        ? 'it has commits of other people; merge or delete it'
        : await doubtAbout(run, proposal.waiting, pull?.state === 'open');
      if (why !== undefined) {
        if (fixes.length > 0 || !isTaken) run.notes.push(`The branch ${head} was left as it is, since ${why}.`);
        return false;
      }
      if (fixes.length === 0) {
        if (commits.length === 0) return true;
        if (pull?.state === 'open') await pulls.update(pull, { state: 'closed' });
        await branch.replace(remote?.tip, '');
        run.notes.push(`The fixes on ${head} are no longer needed, so that branch was deleted.`);
        return true;
      }

      const isSame = remote !== undefined && commits.length > 0 && (await branch.hasSameChanges(remote.tip, start));
      if (!isSame) await branch.replace(remote?.tip, 'HEAD');
      const text = pullRequestText(fixes);
      if (pull?.state === 'open' && !isSame) await pulls.update(pull, text);
      const isDeclined = isSame && isOfTip && pull.state === 'closed';
      const current = pull?.state === 'open' || isDeclined ? pull : await pulls.create(text);
      if (current === 'forbidden') {
        const compare = `${target.web}/compare/${[base, head].map((name) => name.split('/').map(encodeURIComponent).join('/')).join('...')}?expand=1`;
        run.links = [
          {
            text: `The fixes are on ${head}, but this repository lets no workflow open a pull request. Turn on ${SETTING}, or open it yourself`,
            url: compare,
          },
        ];
      } else {
        run.links = [
          {
            text: isDeclined ? 'These very fixes were turned down' : 'The fixes are in a pull request',
            url: current.url,
          },
        ];
        if (!isDeclined) proposal.url = current.url;
      }
      return true;
    },
  };
  return proposal;
}
