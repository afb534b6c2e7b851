import { Refusal, UserError } from '../../core/errors.ts';
import { applyFixes } from './apply-fixes.ts';
import type { RuleRun } from './examine-rules.ts';
import type { Filing } from './github/file-issues.ts';
import type { RuleResult } from './rule-report.ts';

export interface Acts {
  commit: boolean;
  filing?: Filing;
  /** Brings the commits to where others see them, and says whether it could. */
  publish?(run: RuleRun): Promise<boolean>;
}

/** Fixes, commits, files what is left, and last records the run, so that a rule whose work was not delivered stays due. */
export async function executeRun(planned: RuleRun, { commit, filing, publish }: Acts): Promise<RuleRun> {
  planned.options.onProgress?.('Applying');
  const applied = await applyFixes(planned, commit);
  const run = { ...applied, errors: [...applied.errors], executed: true, issues: filing?.stepsFor(applied) };
  const attempt = async (work: () => unknown): Promise<boolean> => {
    try {
      return (await work()) !== false;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      run.errors.push(error);
      return false;
    }
  };
  // A refusal only keeps fixes out of `chosen`. After any other error, some of them may lack their commit.
  const isWhole = run.errors.every((error) => error instanceof Refusal);
  const isPublished = await attempt(() => publish?.(run));
  await attempt(() => filing?.take(run.issues ?? []));

  const delivered = new Set(isWhole && isPublished ? run.chosen.map(({ id }) => id) : []);
  const owed = new Set([...planned.chosen, ...planned.deferred].map(({ id }) => id).filter((id) => !delivered.has(id)));
  const isOwing = (rule: RuleResult): boolean =>
    filing?.failure !== undefined ||
    (planned.review?.ruleKey === rule.key && !(run.review && isWhole && isPublished)) ||
    (Boolean(rule.dropped) && !rule.findings.some(({ check }) => check === 'agent')) ||
    rule.findings.some(({ id }) => owed.has(id)) ||
    (run.issues ?? []).some(
      (step) => step.rule === rule && !step.isDone && step.action !== 'keep' && step.action !== 'decline',
    );
  // Picking a single fix does not count as a run of its rule.
  const finished = run.options.findingIds ? [] : run.rules.filter((rule) => !isOwing(rule));
  await attempt(() => {
    for (const rule of finished) record(run, rule);
  });
  return run;
}

function record({ memory }: RuleRun, { key, status, checks }: RuleResult): void {
  const last = memory.lastRunOf(key);
  const time = status === 'passed' || status === 'findings' ? new Date().toISOString() : undefined;
  const agentTime = checks.some(({ id }) => id === 'agent' || id === 'review') ? time : undefined;
  memory.recordRun(key, { time: time ?? last?.time, agentTime: agentTime ?? last?.agentTime, status });
}
