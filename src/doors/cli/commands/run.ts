import { resolve } from 'node:path';
import { amount } from '../../../core/text/phrases.ts';
import { savePlan } from '../../../engine/apply.ts';
import type { Filing } from '../../../features/rules/index.ts';
import {
  asCheckReport,
  choose,
  examineRules,
  executeRun,
  isWrite,
  loadIssues,
  type RuleRun,
  renderRunMarkdown,
  runJson,
  totalsSentence,
} from '../../../features/rules/index.ts';
import { fixSummary } from '../../../report/fix.ts';
import { printJson } from '../../../report/json.ts';
import { paragraphs } from '../../../report/text.ts';
import { mayAsk } from '../collect.ts';
import type { Invocation, Outcome } from '../command.ts';
import { usageError } from '../invocation.ts';
import { deliver, painterFor } from '../output.ts';
import { loadListReporter } from '../reporter.ts';
import { statusOfRun } from '../run-status.ts';
import { type RunFlags, RunView } from '../run-view.ts';

export async function run(invocation: Invocation, names: string[], flags: RunFlags): Promise<Outcome> {
  const { cwd, env, now, progress, format } = invocation;
  const { due, trust, all, budget: budgetUsd, timeout: seconds, finding: findingIds, execute: writes } = flags;
  if (flags.agent?.trim() === '') throw usageError('--agent is empty.', 'Give it claude, codex or a command.');
  progress.update('Reading the rules');
  const options = { cwd, env, now, names, due, trust, all, agent: flags.agent, budgetUsd, seconds, findingIds, writes };
  let result = await examineRules({
    ...options,
    unconfined: flags.unconfined,
    onProgress: progress.update,
    onNotice: progress.notice,
  });
  const filing = flags.issues && result.rules.length > 0 ? await (await loadIssues()).openFiling(result) : undefined;
  if (filing?.failure && !writes)
    result.notes.push(
      `The issues are shown as if there were none yet. ${filing.failure.message} ${filing.failure.hint}`,
    );
  result.issues = filing?.stepsFor(result);

  const view = new RunView(invocation, names, flags, painterFor(invocation.output));
  const quoted = format === 'text' ? await view.quote(result) : { diff: [] };
  const isAsked = mayAsk(invocation, flags) && result.rules.length > 0;
  if (isAsked) {
    progress.stop();
    await deliver(`${paragraphs(view.report(result, quoted))}\n`);
    result = await askAndExecute(result, filing, flags, view);
  } else if (writes) {
    result = await executeRun(result, { commit: flags.commit, filing });
  } else if (flags.savePlan !== undefined) {
    await savePlan({
      root: result.project.root,
      plan: result.plan,
      file: resolve(cwd, flags.savePlan),
      summary: fixSummary(result),
      now,
    });
    result.savedPlan = flags.savePlan;
  }

  return {
    status: statusOfRun(result, flags.failOn),
    async render(_, paint) {
      if (format === 'text')
        return paragraphs(isAsked ? view.verdict(result) : [...view.report(result, quoted), view.nextSteps(result)]);
      if (format === 'json') return printJson(runJson(result));
      if (format === 'markdown') return renderRunMarkdown(result);
      if (format === 'html') return (await import('../health/run-page.ts')).runPage(result, invocation);
      const render = await loadListReporter(format, { cwd, summary: totalsSentence(result) });
      return render({ project: result.project, report: asCheckReport(result) }, paint);
    },
  };
}

/** Nothing is changed until the user has answered every question. */
async function askAndExecute(
  shown: RuleRun,
  filing: Filing | undefined,
  { commit }: RunFlags,
  view: RunView,
): Promise<RuleRun> {
  const { confirm, isCancel } = await import('@clack/prompts');
  const { pickFixes } = await import('../fix-prompt.ts');
  const hasOffers = view.offered(shown).length > 0;
  const picked = hasOffers
    ? await pickFixes(shown, view, (findings) => choose(shown, findings), { verb: commit ? 'Fix and commit' : 'Fix' })
    : shown;
  const writes = filing && !filing.failure ? filing.stepsFor(picked).filter(isWrite).length : 0;
  const hasFixes = picked.chosen.length > 0;
  if (hasFixes && writes === 0) return executeRun(picked, { commit, filing });
  if (hasOffers && writes === 0) return picked;

  const message =
    writes > 0 ? `Change ${amount(writes, 'issue')} on GitHub?` : 'Record this as the last run of these rules?';
  const answer = await confirm({ output: process.stderr, message });
  if (isCancel(answer) || (!answer && !hasFixes)) return choose(picked, []);
  return executeRun(picked, { commit, filing: answer ? filing : undefined });
}
