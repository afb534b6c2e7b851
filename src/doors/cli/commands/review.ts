import { amount } from '../../../core/text/phrases.ts';
import { recoverProject } from '../../../engine/project.ts';
import { loadReview, type Review } from '../../../features/review/index.ts';
import { excerptsOf } from '../../../report/excerpt.ts';
import { findingLines } from '../../../report/finding-text.ts';
import { findingJson, printJson } from '../../../report/json.ts';
import type { Paint } from '../../../report/paint.ts';
import { printable, withoutControls } from '../../../report/printable.ts';
import { noteLines, paragraphs, problemLines } from '../../../report/text.ts';
import { reviewedSentence } from '../../../report/wording.ts';
import { collectPlan } from '../collect.ts';
import { collectedOutcome } from '../collected-outcome.ts';
import type { Invocation, Outcome } from '../command.ts';
import type { CollectFlags } from '../command-line.ts';
import { commandLine, flagWords } from '../command-line.ts';
import { usageError } from '../invocation.ts';
import { columnsFor, painterFor } from '../output.ts';
import {
  agentOptionsOf,
  answerItems,
  askedJson,
  askedLines,
  assertReaderFlags,
  hasReader,
  type ReaderFlags,
} from '../reader-flags.ts';
import { checkOptionsOf } from '../scope-flags.ts';
import { tuneForShortRun } from '../short-run.ts';

interface ReviewFlags extends ReaderFlags, CollectFlags {
  paths: string[];
  budget?: number;
}

export async function review(invocation: Invocation, flags: ReviewFlags): Promise<Outcome> {
  const { cwd, env } = invocation;
  const { paths, budget, answer, execute, savePlan } = flags;
  assertReaderFlags(invocation, flags);
  if (!hasReader(flags) && (execute || savePlan !== undefined))
    throw usageError(
      'There is nothing to record without a reader.',
      'Add --agent claude, --agent codex or --answer FILE.',
    );
  const items = answer === undefined ? undefined : await answerItems(invocation, answer, 'passages');
  const recovered = execute ? await recoverProject({ cwd, env, paths }) : [];
  await tuneForShortRun();
  const opened = await (await loadReview()).openReview({ ...checkOptionsOf(invocation, { paths }), budget });
  opened.notes.unshift(...recovered);
  return hasReader(flags) ? read(invocation, flags, opened, items) : list(invocation, flags, opened);
}

async function list({ cwd }: Invocation, { paths, budget }: ReviewFlags, opened: Review): Promise<Outcome> {
  const { briefOf, dueLines, extentOf } = await loadReview();
  const { queue, problems, notes, reviewed } = opened;
  const { chosen } = queue;
  const json = { problems, notes, result: await resultOf(opened) };
  const command = (paint: Paint, ...words: string[]): string =>
    paint('cyan', printable(commandLine(cwd, 'review', ...paths, ...flagWords({ budget }), ...words)));
  const text = async (paint: Paint): Promise<string> =>
    paragraphs([
      dueLines(chosen, paint),
      [...problemLines(problems, paint), ...noteLines(notes, paint)],
      [
        paint('bold', chosen.length > 0 ? `Due: ${extentOf(chosen)}.` : nothingDue(opened)),
        ...(reviewed ? [`${reviewedSentence(reviewed)}.`] : []),
        ...(await leftLines(cwd, opened, paint)),
        ...(chosen.length > 0
          ? [
              `To have them read: ${command(paint, '--agent', 'claude')} (or codex)`,
              `For any other model: ${command(paint, '--format', 'prompt')}, and then --answer FILE`,
            ]
          : []),
      ],
    ]);
  return {
    status: problems.length > 0 ? 'failed' : 'done',
    render: (format, paint) =>
      format === 'json'
        ? printJson(json)
        : format === 'text'
          ? text(paint)
          : `${chosen.length > 0 ? withoutControls(briefOf(chosen)) : nothingDue(opened)}\n`,
  };
}

async function read(
  invocation: Invocation,
  flags: ReviewFlags,
  opened: Review,
  items: unknown[] | undefined,
): Promise<Outcome> {
  const { acceptedOf, acceptedPhrase, droppedLines, readByAgent, recordReview, verifyAnswer } = await loadReview();
  const { project, queue, problems, notes } = opened;
  const agent = agentOptionsOf(invocation, flags);
  const asked = agent && (await readByAgent(opened, agent));
  const recorded = await recordReview(opened, asked ?? (await verifyAnswer(project.context, queue.all, items ?? [])));
  const { plan, findings, dropped, reviewed } = recorded;
  const accepted = acceptedOf(recorded);
  const paint = painterFor(invocation.output);
  const left = agent ? await leftLines(invocation.cwd, opened, paint) : [];
  const excerpts = await excerptsOf(project.context.snapshot, findings);
  const preview = (): string[][] => [
    findingLines(findings, { paint, now: project.context.now, excerpts, columns: columnsFor(invocation.output) }),
    droppedLines(dropped, queue.all, paint),
    [...problemLines(problems, paint), ...noteLines(notes, paint), ...askedLines(asked, paint)],
    [
      ...(asked?.reused ? [`${amount(asked.reused, 'passage')} had been answered before, at no new cost.`] : []),
      ...(reviewed && accepted.passages > 0 ? [`With this, ${reviewedSentence(reviewed)}.`] : []),
      ...left,
    ],
  ];
  const hasFailed = (asked?.failures.length ?? 0) > 0 || (accepted.passages === 0 && (dropped.length > 0 || !agent));
  const { paths, ...rest } = flags;
  const run = await collectPlan(invocation, flags, {
    root: project.root,
    plan,
    command: ['review'],
    words: [...paths, ...flagWords({ ...rest })],
    preview,
    question: `Record ${acceptedPhrase(accepted)}?`,
    summary: `Reviewed ${acceptedPhrase(accepted)}`,
    outlook: `Would record ${acceptedPhrase(accepted)} in .harness-gc/reviews`,
    nothing: hasFailed
      ? 'Nothing counts as reviewed.'
      : accepted.passages > 0
        ? 'The ledger has all this already.'
        : nothingDue(opened),
  });
  const result = {
    ...(await resultOf(opened)),
    accepted: accepted.findings + accepted.witnesses,
    recorded: accepted,
    dropped,
    reviewed,
    ...askedJson(asked),
    savedPlan: flags.savePlan,
  };
  return collectedOutcome(run, {
    plan,
    preview,
    notes: [...notes, ...(asked?.notes ?? [])],
    json: { findings: findings.map(findingJson), problems, result },
    status: hasFailed || problems.length > 0 ? 'failed' : 'done',
  });
}

async function resultOf({ queue: { chosen, left }, reviewed }: Review): Promise<object> {
  const { ANSWER_SCHEMA, briefOf, passageJson, tokensOf } = await loadReview();
  return {
    passages: chosen.map(passageJson),
    left: { passages: left.length, tokens: tokensOf(left) },
    reviewed,
    brief: chosen.length > 0 ? briefOf(chosen) : '',
    schema: ANSWER_SCHEMA,
  };
}

function nothingDue({ queue: { all, left } }: Review): string {
  if (all.length === 0) return 'There are no instructions to review, such as a CLAUDE.md or AGENTS.md that git sees.';
  return left.length > 0 ? 'Nothing is due this time.' : 'Nothing is due: all of it has been read.';
}

async function leftLines(cwd: string, { queue: { left } }: Review, paint: Paint): Promise<string[]> {
  const { extentOf, tokensOf } = await loadReview();
  const more = commandLine(cwd, 'review', '--budget', String(Math.min(Math.ceil(tokensOf(left) / 1000), 20) * 1000));
  return left.length > 0 ? [`Left for later: ${extentOf(left)}. To go on: ${paint('cyan', printable(more))}`] : [];
}
