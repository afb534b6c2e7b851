import { join } from 'node:path';
import { BASELINE_FILE } from '../../../core/own-folder.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { examine } from '../../../engine/examine.ts';
import { openToRead, openToWrite } from '../../../engine/project.ts';
import { entryText } from '../../../engine/set-aside/baseline-file.ts';
import { type BaselinePlan, planBaseline } from '../../../engine/set-aside/plan-baseline.ts';
import { leakedSecret } from '../../../features/loading/index.ts';
import { plain } from '../../../report/paint.ts';
import { printable } from '../../../report/printable.ts';
import { caveatLines } from '../../../report/text.ts';
import { fixesOf, talliesOf } from '../../../report/wording.ts';
import { Visibility } from '../../../system/git/visibility.ts';
import { collectPlan } from '../collect.ts';
import { collectedOutcome } from '../collected-outcome.ts';
import type { Invocation, Outcome } from '../command.ts';
import { fixCommandFor } from '../command-line.ts';
import { checkOptionsOf, type ScopeFlags } from '../scope-flags.ts';
import { tuneForShortRun } from '../short-run.ts';

interface BaselineFlags extends ScopeFlags {
  add?: boolean;
  dryRun?: boolean;
}

const MOST_LISTED = 20;

export async function baseline(invocation: Invocation, flags: BaselineFlags): Promise<Outcome> {
  invocation.progress.update('Checking');
  await tuneForShortRun();
  const options = { ...checkOptionsOf(invocation, flags), withIgnored: true };
  const { project, notes: opening } = await (flags.dryRun ? openToRead : openToWrite)(options);
  const examination = await examine(project, options);
  const planned = await planBaseline(examination, flags.add === true);
  const { plan, added, left, dropped, entries } = planned;

  const again = (...more: string[]): string => fixCommandFor(invocation, { ...flags, command: ['baseline'] }, ...more);
  const secrets = added.filter(({ check }) => check === leakedSecret.id).map(({ file, line }) => `${file}:${line}`);
  const safe = fixesOf(added, 'safe').length;
  const gap = project.context.history.absence ? undefined : await project.context.history.gap();
  const hidden = await new Visibility(project.root, invocation.env).ignoredAmong([join(project.root, BASELINE_FILE)]);
  const notes = [
    ...opening,
    gap && `History is missing: ${gap}. A whole clone may show more findings.`,
    hidden.size > 0 &&
      `Git ignores ${BASELINE_FILE}, so CI and other clones will not have it. Take it out of that rule.`,
    secrets.length > 0 && `Accepting a credential does not make it safe. Revoke what stands at ${listed(secrets)}.`,
    safe > 0 && `${safe} of them can be fixed safely: ${fixCommandFor(invocation, { ...flags, baseline: false })}`,
    left.length > 0 &&
      `New since the baseline, and not accepted: ${talliesOf(left)}. To accept them: ${again('--add')}`,
  ].filter((note) => typeof note === 'string');
  const report = { ...examination.report, notes };
  const shown = dropped.slice(0, MOST_LISTED).map((mark) => `- ${printable(entryText(mark))}`);
  const more = dropped.length > shown.length ? [`and ${dropped.length - shown.length} more`] : [];
  const preview = (): string[][] => [[...shown, ...more], caveatLines(report, plain)];

  const summary = sentenceOf(planned, ['Accepted', 'Dropped', 'Updated', 'Started']);
  const run = await collectPlan(
    invocation,
    { execute: !flags.dryRun, dryRun: flags.dryRun },
    {
      root: project.root,
      plan,
      command: ['baseline'],
      next: again(...(flags.add ? ['--add'] : [])),
      preview,
      question: '',
      summary,
      outlook: `Would ${sentenceOf(planned, ['accept', 'drop', 'update', 'start'])}`,
      nothing: `${BASELINE_FILE} stays as it is, with ${amount(entries, 'entry', 'entries')}.`,
    },
  );
  const result = {
    file: BASELINE_FILE,
    entries,
    added: added.map(({ id }) => id),
    dropped: dropped.map(entryText),
    left: left.map(({ id }) => id),
  };
  const status = report.checks.some((check) => check.status === 'failed') ? 'failed' : 'done';
  return collectedOutcome(run, { plan, notes, preview, json: { problems: report.problems, result }, status });
}

function sentenceOf({ added, dropped, updated }: BaselinePlan, [accept, drop, update, start]: string[]): string {
  const deeds = [
    added.length > 0 && `${accept} ${amount(added.length, 'finding')}`,
    dropped.length > 0 && `${drop} ${amount(dropped.length, 'mended entry', 'mended entries')}`,
    updated > 0 && `${update} ${amount(updated, 'entry', 'entries')}`,
  ].filter((deed) => typeof deed === 'string');
  const [first = `${start} an empty baseline`, ...rest] = deeds;
  return `${listed([first, ...rest.map((deed) => deed.toLowerCase())])} in ${BASELINE_FILE}`;
}
