import type { CheckContext } from '../../../core/check.ts';
import { UserError } from '../../../core/errors.ts';
import type { Observation } from '../../../core/finding.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import type { FileChange, ProgramOutput, ProjectTool } from '../../../core/tools.ts';
import { placeOf } from '../../../documents/edit.ts';
import type { Rule } from '../../../formats/harness-md/rules.ts';
import type { RunLimits } from '../../../system/programs/run-limits.ts';
import { lastLinesOf, operationsFor, placesIn } from './command-output.ts';
import { outsideInputs } from './outside-inputs.ts';
import { type Pass, runInPlace, runOnCleanCopy, runOnFullCopy, watching } from './shell.ts';

/** The shell's own statuses for a program that it could not start. */
const NOT_STARTED = [126, 127];

interface Job {
  runLimits: RunLimits;
  /** The file that has the rule. */
  file: TextFile;
  rule: Rule;
  command: ProjectTool;
  /** This is no preview. */
  writes?: boolean;
  notes: string[];
}

interface Seen {
  output?: string[];
  changedFiles?: string[];
}

/** Fills `seen` even if it then throws. */
export async function runCommand(context: CheckContext, job: Job, seen: Seen): Promise<Observation[]> {
  const { runLimits, rule, command, writes } = job;
  // An earlier command may have rewritten its script.
  if ((await (await context.tools()).trustIn(context.snapshot, command)) !== 'trusted')
    throw new UserError('Its command changed during this run.', {
      code: 'untrusted',
      hint: 'Run `harness-gc trust` again.',
    });
  seen.changedFiles = [];
  return watching(runLimits, seen.changedFiles, async () => {
    if (rule.autoFix) return findFix(context, job, seen);
    return judge(context, job, writes ? await runInPlace(runLimits, command) : await preview(context, job), seen);
  });
}

async function preview({ snapshot }: CheckContext, { runLimits, command, notes }: Job): Promise<ProgramOutput> {
  const { output, changes, leftOut } = await runOnFullCopy(runLimits, snapshot, command);
  if (changes.length > 0)
    notes.push(`with --execute its command would change ${pathsOf(changes)}, which \`undo\` cannot take back`);
  if (output.status !== 0 || leftOut.length > 0) notes.push(`${copyNote(leftOut)}; --execute runs it in place`);
  return output;
}

/**
 * The full copy shows what the command would really change. The copy without ignored files shows that no private file
 * went into that change.
 */
async function findFix(context: CheckContext, job: Job, seen: Seen): Promise<Observation[]> {
  const { runLimits, command, notes } = job;
  const full = await runOnFullCopy(runLimits, context.snapshot, command);
  if (full.changes.length === 0 || NOT_STARTED.includes(full.output.status)) {
    if (full.copied.length + full.leftOut.length > 0)
      notes.push(`${copyNote(full.leftOut)}, so the files that git ignores stay as they are`);
    return judge(context, job, full.output, seen);
  }

  const { first, second, ignored } = await runOnCleanCopy(runLimits, context.snapshot, command);
  if (!second || (second.changes.length === 0 && !isSame(full.changes, first.changes))) {
    const doubt =
      full.copied.length > 0
        ? `its result depends on what is not committed here, among ${listed(full.copied)}`
        : 'on another copy, it did something else';
    return [await differenceOf(context, job, full.changes, doubt)];
  }
  const lacking = [...full.leftOut, ...(await outsideInputs(context, runLimits.root, command))];
  const lack = lacking.length > 0 ? `the copy lacked ${listed(lacking)}, which it may need` : undefined;
  return [
    await differenceOf(context, job, full.changes, doubtAbout(first, second, ignored) ?? lack),
    ...(second.output.status === 0 ? [] : judge(context, job, second.output, seen)),
  ];
}

function copyNote(leftOut: string[]): string {
  return `it ran on a copy${leftOut.length > 0 ? ` without ${listed(leftOut)}` : ''}`;
}

function pathsOf(changes: FileChange[]): string {
  return listed(changes.map(({ path }) => path));
}

function isSame(some: FileChange[], others: FileChange[]): boolean {
  const keyOf = (changes: FileChange[]): string =>
    JSON.stringify(changes.map(({ path, after }) => [path, after?.hash, after?.mode]));
  return keyOf(some) === keyOf(others);
}

async function differenceOf(
  context: CheckContext,
  { file, rule, command }: Job,
  changes: FileChange[],
  doubt: string | undefined,
): Promise<Observation> {
  return {
    severity: 'warning',
    ...placeOf(file, rule),
    message: `${nameOf(command)} would change ${amount(changes.length, 'file')}`,
    evidence: [
      { text: `on a copy, it changed ${pathsOf(changes)}` },
      { text: doubt ?? 'a second run there passed, and changed nothing' },
    ],
    fix: {
      safety: doubt ? 'review' : 'safe',
      operations: await operationsFor(context, changes),
      premises: command.scripts.map((path) => ({ path, state: 'content' })),
    },
  };
}

/** Why the difference may not be the fix that was meant. */
function doubtAbout(first: Pass, second: Pass, ignored: string[]): string | undefined {
  if (second.changes.length > 0) return `a second run changed ${pathsOf(second.changes)} again`;
  if (second.output.status !== 0) return `a second run still ended with status ${second.output.status}`;
  const lack = lastLinesOf({ ...first.output, stdout: '' }).find((line) => /: (?:command )?not found$/.test(line));
  if (lack) return `it said ${quoted(lack)}`;
  const emptied = first.changes.filter(
    ({ before, after }) => before && before.hash !== after?.hash && after?.bytes.length === 0,
  );
  if (emptied.length > 0) return `it left ${pathsOf(emptied)} empty`;
  const mayHaveMoved = ignored.length > 0 && first.changes.some(({ after }) => !after);
  return mayHaveMoved
    ? `it removed files and wrote ${listed(ignored)}, which git ignores and this fix leaves out`
    : undefined;
}

/** Only the exit status decides whether a command passed. What it prints while it passes is shown, and not judged. */
function judge(context: CheckContext, { file, rule, command }: Job, output: ProgramOutput, seen: Seen): Observation[] {
  const lines = lastLinesOf(output);
  if (output.status === 0) {
    seen.output = lines;
    return [];
  }
  if (NOT_STARTED.includes(output.status)) {
    throw new UserError(`tool not found, or not executable: ${quoted(lines.at(-1) ?? '', 200)}.`, {
      code: 'program-failed',
      hint: 'Install it, or mend the Tool.',
    });
  }
  const ending = `${nameOf(command)} ended with status ${output.status}`;
  const places = placesIn(context, output, ending);
  const silence = /\b(?:grep|rg) [^|;&]*$/.test(command.line ?? '')
    ? 'it printed nothing, as grep does when nothing matches; `! grep` passes then'
    : 'it printed nothing';
  const evidence = (lines.length > 0 ? lines : [silence]).map((text) => ({ text }));
  if (places.length > 0)
    seen.output = lastLinesOf(output, (line) => !places.some(({ message }) => line.endsWith(message)));
  return places.length > 0 ? places : [{ severity: 'error', ...placeOf(file, rule), message: ending, evidence }];
}

function nameOf({ line = '' }: ProjectTool): string {
  return quoted(line, 60);
}
