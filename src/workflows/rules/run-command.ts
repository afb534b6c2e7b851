import { placeOf } from '../../analysis/edit.ts';
import { lastLinesOf, operationsFor, placesIn } from '../../analysis/gc-rules/command-output.ts';
import type { CheckContext } from '../../core/check.ts';
import { UserError } from '../../core/errors.ts';
import type { Observation } from '../../core/finding.ts';
import { amount, listed, quoted } from '../../core/text/phrases.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import type { ProgramOutput, ProjectTool } from '../../core/tools.ts';
import type { Rule } from '../../formats/harness-md/rules.ts';
import { type Pass, runInPlace, runOnCopy, type Stage } from '../../system/programs/rule-commands.ts';

/** The shell's own statuses for a program that it could not start. */
const NOT_STARTED = [126, 127];

interface Job {
  stage: Stage;
  /** The file that has the rule. */
  file: TextFile;
  rule: Rule;
  command: ProjectTool;
}

/** Fills `seen` even if it then throws. */
export async function runCommand(
  context: CheckContext,
  job: Job,
  seen: { output?: string[]; changedFiles?: string[] },
): Promise<Observation[]> {
  const { stage, file, rule, command } = job;
  // An earlier command may have rewritten its script.
  if ((await (await context.tools()).trustIn(context.snapshot, command)) !== 'trusted')
    throw new UserError('Its command changed during this run.', {
      code: 'untrusted',
      hint: 'Run `harness-gc trust` again.',
    });
  if (!rule.autoFix) {
    seen.changedFiles = [];
    return judge(context, job, await runInPlace(stage, command, seen.changedFiles), seen);
  }

  const { first, second, ignored } = await runOnCopy(stage, context.snapshot, command);
  if (!second || NOT_STARTED.includes(first.output.status)) return judge(context, job, first.output, seen);
  const paths = first.changes.map(({ path }) => path);
  const doubt = doubtAbout(first, second, ignored);
  const difference: Observation = {
    severity: 'warning',
    ...placeOf(file, rule),
    message: `${nameOf(command)} would change ${amount(paths.length, 'file')}`,
    evidence: [
      { text: `on a copy, it changed ${listed(paths)}` },
      { text: doubt ?? 'a second run there passed, and changed nothing' },
    ],
    fix: {
      safety: doubt ? 'review' : 'safe',
      operations: await operationsFor(context, first.changes),
      premises: command.scripts.map((path) => ({ path, state: 'content' })),
    },
  };
  return [difference, ...(second.output.status === 0 ? [] : judge(context, job, second.output, seen))];
}

/** Why the difference may not be the fix that was meant. */
function doubtAbout(first: Pass, second: Pass, ignored: string[]): string | undefined {
  const pathsOf = (changes: Pass['changes']): string => listed(changes.map(({ path }) => path));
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

/** The exit status is all that a command can be held to. What it prints while it passes is shown, and not judged. */
function judge(
  context: CheckContext,
  { file, rule, command }: Job,
  output: ProgramOutput,
  seen: { output?: string[] },
): Observation[] {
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
