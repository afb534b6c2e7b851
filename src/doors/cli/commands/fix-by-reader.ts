import { planInRoots } from '../../../core/snapshot/home.ts';
import { amount } from '../../../core/text/phrases.ts';
import { openAndExamine } from '../../../engine/check.ts';
import { planFixes, withId } from '../../../engine/fix.ts';
import { recoverProject } from '../../../engine/project.ts';
import { loadReview } from '../../../features/review/index.ts';
import { extentOf, fixJson, fixSummary } from '../../../report/fix.ts';
import { withoutControls } from '../../../report/printable.ts';
import { caveatLines, noteLines } from '../../../report/text.ts';
import { collectPlan } from '../collect.ts';
import { collectedOutcome } from '../collected-outcome.ts';
import type { Invocation, Outcome } from '../command.ts';
import type { CollectFlags } from '../command-line.ts';
import { flagWords } from '../command-line.ts';
import { FixView } from '../fix-view.ts';
import { painterFor } from '../output.ts';
import { agentOptionsOf, answerItems, askedJson, askedLines, type ReaderFlags } from '../reader-flags.ts';
import { checkOptionsOf, type ScopeFlags } from '../scope-flags.ts';

const NOTHING_TO_ASK = 'No finding needs a reader.';

/** `fix` with a model, for the findings that have no safe fix. The safe fixes join its edits in one plan. */
export async function fixByReader(
  invocation: Invocation,
  flags: ScopeFlags & CollectFlags & ReaderFlags & { finding?: string[] },
): Promise<Outcome> {
  const { cwd, env, format } = invocation;
  const { droppedLines, editsByAgent, mendingBriefOf, repairablesOf, verifyEdits } = await loadReview();
  const given = flags.answer === undefined ? undefined : await answerItems(invocation, flags.answer, 'edits');
  const notes = flags.execute ? await recoverProject({ cwd, env, paths: flags.paths }) : [];
  const examination = await openAndExamine(checkOptionsOf(invocation, flags));
  const { project, report } = examination;
  const { context } = project;
  const picked = flags.finding?.map((id) => withId(examination.findings, id, 'check'));
  const safe = picked ? [] : report.findings.filter(({ fix }) => fix?.safety === 'safe');
  const repairables = await repairablesOf(context, picked ?? report.findings.filter((one) => !safe.includes(one)));
  const isIncomplete = report.checks.some(({ status }) => status === 'failed');
  if (format === 'prompt') {
    const brief = repairables.length > 0 ? await mendingBriefOf(context, repairables) : NOTHING_TO_ASK;
    return { status: isIncomplete ? 'failed' : 'done', render: () => `${withoutControls(brief)}\n` };
  }

  const agent = agentOptionsOf(invocation, flags);
  const asked = agent && (await editsByAgent(project, repairables, agent));
  invocation.progress.update('Trying the edits');
  const { chosen, dropped } = await verifyEdits(examination, repairables, asked?.items ?? given ?? [], safe);
  asked?.forgetUnless(chosen);
  const run = { report, chosen, plan: await planFixes(context.snapshot, chosen), notes };
  const paint = painterFor(invocation.output);
  const left = report.findings.filter(({ id }) => !chosen.some((one) => one.id === id));
  // Made before anything is written, since the snapshot reads the working tree.
  const preview = [
    ...(format === 'text' ? await new FixView(context.snapshot, invocation, flags, paint).change(run) : []),
    droppedLines(
      dropped,
      repairables.map(({ passage }) => passage),
      paint,
    ),
    [...caveatLines(report, paint), ...noteLines(notes, paint), ...askedLines(asked, paint)],
    left.length > 0 ? [`That leaves ${amount(left.length, 'finding')}.`] : [],
  ];
  const { paths = [], command, checks, ...rest } = flags;
  const collected = await collectPlan(invocation, flags, {
    root: project.root,
    plan: planInRoots(project.userRoots, run.plan),
    command: ['fix'],
    words: [...paths, ...flagWords({ ...rest })],
    preview: () => preview,
    question: `Fix ${extentOf(run)}?`,
    summary: fixSummary(run),
    outlook: `Would fix ${extentOf(run)}`,
    nothing: repairables.length === 0 ? NOTHING_TO_ASK : 'No edit could be taken.',
  });
  const { result, checks: statuses, findings, problems } = fixJson({ ...run, savedPlan: flags.savePlan });
  const cost = askedJson(asked);
  const hasFailed = isIncomplete || Boolean(asked?.failures.length) || (chosen.length === 0 && dropped.length > 0);
  return collectedOutcome(collected, {
    plan: run.plan,
    notes: [...report.notes, ...notes, ...(asked?.notes ?? [])],
    preview: () => preview,
    json: { checks: statuses, findings, problems, result: { ...result, dropped, ...cost } },
    status: hasFailed ? 'failed' : 'done',
  });
}
