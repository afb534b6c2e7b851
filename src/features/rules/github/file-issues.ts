import { UserError } from '../../../core/errors.ts';
import { selectChecks } from '../../../engine/select-checks.ts';
import { openRepository, whyPartial } from '../../../system/git/repository.ts';
import { connect } from '../../../system/github/client.ts';
import type { Issue } from '../../../system/github/issue.ts';
import { type Signs, Tracker } from '../../../system/github/issues.ts';
import { findTarget, findToken, noTarget } from '../../../system/github/target.ts';
import type { RuleRun } from '../examine-rules.ts';
import { markerIn, PHRASE } from '../report/issue.ts';
import { isWrite } from '../report/run.ts';
import type { IssueStep, RunReport } from '../rule-report.ts';
import { areasOf } from './areas.ts';
import { issueSteps } from './issue-steps.ts';

export interface Filing {
  /** Why the tracker could not be read. The steps are then those for an empty one, and cannot be taken. */
  failure: UserError | undefined;
  stepsFor(run: RunReport): IssueStep[];
  /** Marks each step that it has taken, and stops at the first that fails. */
  take(steps: IssueStep[]): Promise<void>;
}

/** Reads the tracker. Call it before any commit, since the links lead to the commit that was examined. */
export async function openFiling(run: RuleRun, env = run.options.env): Promise<Filing> {
  const { project, options, rulebook, notes } = run;
  const { root, context } = project;
  const { onProgress } = options;
  onProgress?.('Reading the issues');
  const [target, repository, gap] = await Promise.all([
    findTarget(root, env),
    openRepository(root, env),
    context.history.gap(),
  ]);
  const commit = typeof repository === 'string' ? undefined : repository.head;
  const partly = gap ?? (typeof repository === 'string' ? undefined : await whyPartial(repository));
  if (partly !== undefined) notes.push(`No issue is closed, since ${partly}.`);
  const files = target && `${target.web}/blob/${commit ?? 'HEAD'}`;
  const usual = new Set((await selectChecks(undefined)).map(({ id }) => id));
  const setting = { files, usual, areas: await areasOf(context), known: rulebook.rules, seesAll: partly === undefined };
  const signs: Signs = { isMarked: (body) => markerIn(body) !== undefined, phrase: PHRASE };
  let [tracker, issues, failure]: [Tracker?, Issue[]?, UserError?] = [];
  try {
    if (!target) throw noTarget();
    tracker = new Tracker(connect(target, await findToken(target, env), context.policy.limits.networkSeconds), target);
    const likely = await tracker.likely(signs, env.GITHUB_ACTIONS === 'true');
    issues = likely.issues;
    // Someone else's issue may have lost its label, and must not be opened a second time.
    if (!likely.isComplete && issueSteps(run, { ...setting, issues }).some(({ action }) => action === 'create'))
      issues = await tracker.all(signs);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    [failure, issues] = [error, undefined];
  }
  return {
    failure,
    stepsFor: (done) => issueSteps(done, { ...setting, issues: issues ?? [] }),
    async take(steps) {
      if (!tracker || !issues) throw failure;
      for (const step of steps.filter(isWrite)) {
        onProgress?.(step.title);
        await take(tracker, step, issues);
        step.isDone = true;
      }
    },
  };
}

async function take(tracker: Tracker, step: IssueStep, known: Issue[]): Promise<void> {
  const { action, title, body, number } = step;
  if (number !== undefined)
    return tracker.update(
      number,
      { title, body },
      action === 'close' ? 'closed' : action === 'reopen' ? 'open' : undefined,
    );
  const isTheOne = (issue: Issue): boolean =>
    issue.state === 'open' &&
    markerIn(issue.body)?.rule === markerIn(body)?.rule &&
    markerIn(issue.body)?.subject === markerIn(body)?.subject &&
    !known.some((old) => old.number === issue.number);
  ({ number: step.number, url: step.url } = await tracker.create({ title, body }, isTheOne));
}
