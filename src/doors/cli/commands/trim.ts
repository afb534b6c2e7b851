import { loadTrim, type Trim, type Trimmed } from '../../../features/trim/index.ts';
import type { Paint } from '../../../report/paint.ts';
import { printable, withoutControls } from '../../../report/printable.ts';
import { noteLines, paragraphs, problemLines } from '../../../report/text.ts';
import { collectPlan, mayAsk } from '../collect.ts';
import { collectedOutcome } from '../collected-outcome.ts';
import type { Invocation, Outcome } from '../command.ts';
import { type CollectFlags, flagWords } from '../command-line.ts';
import { usageError } from '../invocation.ts';
import { deliver, painterFor } from '../output.ts';
import {
  agentOptionsOf,
  answerItems,
  askedJson,
  askedLines,
  assertReaderFlags,
  type ReaderFlags,
} from '../reader-flags.ts';
import { tuneForShortRun } from '../short-run.ts';

interface TrimFlags extends ReaderFlags, CollectFlags {
  paths: string[];
  section?: string[];
  whole?: boolean;
  to?: string;
  diff?: boolean;
}

export async function trim(invocation: Invocation, flags: TrimFlags): Promise<Outcome> {
  const { cwd, env, format, output, progress } = invocation;
  const { paths, diff, ...rest } = flags;
  const { section, whole, to, answer, execute } = rest;
  assertReaderFlags(invocation, flags);
  if (whole && !section)
    throw usageError('--whole is for --section.', 'Name the sections whose rules are to move too.');
  const feature = await loadTrim();
  const items = answer === undefined ? undefined : await answerItems(invocation, answer, 'sections');
  progress.update('Reading what loads at every start');
  await tuneForShortRun();
  const opened = await feature.openTrim({ cwd, env, paths, to, execute });
  const { problems, notes } = opened;
  if (format === 'prompt') {
    const open = feature.openCandidates(opened);
    const brief = open.length > 0 ? withoutControls(feature.trimBriefOf(open)) : 'No section could move.';
    return { status: problems.length > 0 ? 'failed' : 'done', render: () => `${brief}\n` };
  }

  const agent = agentOptionsOf(invocation, flags);
  const asked = agent && (await feature.chooseByAgent(opened, agent));
  const answered = asked ?? (items && feature.verifyChoices(opened, items));
  const { dropped = [], accepted } = answered ?? {};
  const offered = await feature.planTrim(opened, answered?.decisions ?? feature.verdictsOf(opened, section, whole));
  const paint = painterFor(output);
  const preview = (isDone = false): string[][] => [
    ...feature.sectionTables(offered, paint),
    ...(diff ? offered.moves.map((move) => feature.moveLines(move, paint)) : [feature.pointerLines(offered)]),
    dropped.map(
      ({ section, reason }) => `${paint('yellow', 'dropped:')} ${printable(`section ${section}: ${reason}`)}`,
    ),
    [...problemLines(problems, paint), ...noteLines(notes, paint), ...askedLines(asked, paint)],
    feature.hostLines(offered, paint, isDone),
  ];
  const asks = mayAsk(invocation, flags) && offered.moves.length > 0;
  if (asks) {
    progress.stop();
    await deliver(`${paragraphs(preview())}\n`);
  }
  const trimmed = asks ? await pickMoves(opened, offered, paint) : offered;
  const extent = feature.extentOf(trimmed);
  const run = await collectPlan(invocation, asks ? { execute: true } : flags, {
    ...{ root: opened.root, plan: trimmed.plan, command: ['trim'], preview },
    words: [...paths, ...flagWords({ ...rest })],
    question: `Move ${extent}?`,
    summary: `Moved ${extent}`,
    outlook: `Would move ${extent}${diff ? '' : ' (--diff shows the lines)'}`,
    nothing: asks
      ? 'Nothing was changed.'
      : opened.sources.length > 0
        ? 'Nothing to move. To move a section all the same, with its rules: harness-gc trim --section ID --whole'
        : 'No instruction file of this project loads at every start.',
  });
  const hasFailed = (asked?.failures.length ?? 0) > 0 || (accepted === 0 && dropped.length > 0);
  const result = {
    ...feature.trimJson(trimmed),
    ...(answered && { accepted, dropped }),
    ...askedJson(asked),
    savedPlan: flags.savePlan,
  };
  return collectedOutcome(
    { ...run, wasShown: asks },
    {
      ...{ plan: trimmed.plan, notes: [...notes, ...(asked?.notes ?? [])], json: { problems, result } },
      preview: () => preview(run.runId !== undefined),
      status: hasFailed || problems.length > 0 ? 'failed' : 'done',
    },
  );
}

/** Shows each move, and asks. Cancelling at any point picks none. */
async function pickMoves(opened: Trim, { moves }: Trimmed, paint: Paint): Promise<Trimmed> {
  const [{ moveLines, planTrim, unpicked }, { confirm, isCancel }] = await Promise.all([
    loadTrim(),
    import('@clack/prompts'),
  ]);
  const decisions = [];
  for (const [at, move] of moves.entries()) {
    await deliver(`\n${paragraphs([moveLines(move, paint)])}`);
    const answer = await confirm({
      output: process.stderr,
      message: `Move section ${at + 1} of ${moves.length}?`,
      initialValue: false,
    });
    if (isCancel(answer)) return planTrim(opened, []);
    decisions.push(answer ? move.decision : unpicked(move.decision));
  }
  return planTrim(opened, decisions);
}
