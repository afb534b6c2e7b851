import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { noteUnrepeatable } from '../../../core/recording.ts';
import { fixJson } from '../../../report/fix.ts';
import { printJson } from '../../../report/json.ts';
import { paragraphs } from '../../../report/text.ts';
import { mayAsk } from '../collect.ts';
import type { Invocation, Outcome } from '../command.ts';
import type { CollectFlags } from '../command-line.ts';
import { type FixOptions, type FixSteps, startFix } from '../fix-steps.ts';
import { FixView } from '../fix-view.ts';
import { deliver, painterFor } from '../output.ts';
import { assertReaderFlags, hasReader, type ReaderFlags } from '../reader-flags.ts';
import { checkOptionsOf, type ScopeFlags } from '../scope-flags.ts';
import { tuneForShortRun } from '../short-run.ts';
import { fixByReader } from './fix-by-reader.ts';

export interface FixFlags extends ScopeFlags, CollectFlags, ReaderFlags {
  finding?: string[];
}

/** `ignore A B` takes ids as plain words, so people write `fix A B` and `fix --finding A B` too. */
function withIdsAsFindings({ cwd }: Invocation, flags: FixFlags): FixFlags {
  const { paths = [], finding = [] } = flags;
  const ids = paths.filter((word) => /^[0-9a-f]{16}$/.test(word) && !existsSync(resolve(cwd, word)));
  if (ids.length === 0) return flags;
  return { ...flags, paths: paths.filter((word) => !ids.includes(word)), finding: [...finding, ...ids] };
}

export async function fix(invocation: Invocation, given: FixFlags): Promise<Outcome> {
  const flags = withIdsAsFindings(invocation, given);
  assertReaderFlags(invocation, flags);
  invocation.progress.update('Checking');
  await tuneForShortRun();
  if (hasReader(flags) || invocation.format === 'prompt') return fixByReader(invocation, flags);
  return takeFixSteps(invocation, flags, await startFix(fixOptionsOf(invocation, flags)));
}

export function fixOptionsOf(invocation: Invocation, flags: FixFlags): FixOptions {
  const { finding: findingIds, execute, command } = flags;
  return { ...checkOptionsOf(invocation, flags), findingIds, execute, command: command?.join(' ') };
}

/** Shows the fixes, and asks, applies or saves as the flags say. */
export async function takeFixSteps(invocation: Invocation, flags: FixFlags, steps: FixSteps): Promise<Outcome> {
  const view = new FixView(steps.project.context.snapshot, invocation, flags, painterFor(invocation.output));
  let run = await steps.plan();
  const status = run.report.checks.some((check) => check.status === 'failed') ? 'failed' : 'done';
  // Made before anything is written, since the snapshot reads the working tree.
  const preview = invocation.format === 'text' ? await view.preview(run) : [];

  if (mayAsk(invocation, flags) && view.offered(run).length > 0) {
    noteUnrepeatable();
    invocation.progress.stop();
    await deliver(`${paragraphs(preview)}\n`);
    const { pickFixes } = await import('../fix-prompt.ts');
    run = await steps.execute(await pickFixes(run, view, steps.plan, { maySilence: !flags.checks }));
    return { status, render: () => `\n${paragraphs([view.notes(run), view.verdict(run)])}` };
  }

  if (flags.execute) run = await steps.execute(run);
  if (flags.savePlan !== undefined) {
    await steps.save(run, resolve(invocation.cwd, flags.savePlan));
    run = { ...run, savedPlan: flags.savePlan };
  }
  return {
    status,
    render: (format) =>
      format === 'json' ? printJson(fixJson(run)) : paragraphs([...preview, view.notes(run), view.nextSteps(run)]),
  };
}
