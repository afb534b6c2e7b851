import type { CheckContext } from '../../../core/check.ts';
import { UserError } from '../../../core/errors.ts';
import { jsonOrUndefined } from '../../../core/text/lenient.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { commandOf, type ProgramOutput, type ProjectTool, type Trust } from '../../../core/tools.ts';
import { projectToolsOf } from './detect.ts';

const REASONS: Record<Exclude<Trust, 'trusted'>, string> = {
  untrusted: 'needs your approval: run `harness-gc trust`, or pass --trust',
  changed: 'has changed since you approved it: run `harness-gc trust` again, or pass --trust',
  confined: 'runs only from the command line, and not with --watch',
  'not-installed': "is not installed: install the project's dependencies",
};

/** Those of the project's tools that may run, and a clause for each that may not. */
export async function usableTools(
  context: CheckContext,
  isWanted: (tool: ProjectTool) => boolean,
): Promise<{ usable: ProjectTool[]; reasons: string[] }> {
  const result: { usable: ProjectTool[]; reasons: string[] } = { usable: [], reasons: [] };
  for (const tool of (await projectToolsOf(context)).filter(isWanted)) {
    const trust = await (await context.tools()).trustIn(context.snapshot, tool);
    if (trust === 'trusted') result.usable.push(tool);
    else result.reasons.push(`the project's ${commandOf(tool, [])} ${REASONS[trust]}`);
  }
  return result;
}

export function builtInNote(reason: string): string {
  return `This is the built-in answer, since ${reason}.`;
}

export function toolFailure(
  name: string,
  { status, stdout, stderr }: ProgramOutput,
  hint = 'Run it yourself to see all that it says.',
): UserError {
  const lines = `${stderr}\n${stdout}`.split('\n').filter((line) => /\w/.test(line));
  const complaint =
    lines.find((line) => /error|cannot|could not|fail|unable|×/i.test(line)) ?? lines.at(-1) ?? 'nothing';
  return new UserError(`${name} ended with status ${status}, and said ${quoted(complaint, 240)}.`, {
    code: 'program-failed',
    hint,
  });
}

/** Undefined when it printed none. A configuration may print a line of its own first. */
export function jsonIn({ stdout }: ProgramOutput): unknown {
  return jsonOrUndefined(stdout.slice(Math.max(stdout.search(/^\{/m), 0)));
}
