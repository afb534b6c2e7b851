import { openToWrite } from '../../../../engine/project.ts';
import { planRule } from '../../../../features/rules/index.ts';
import type { NewRule } from '../../../../formats/harness-md/write-rules.ts';
import { applyNow, planningAfresh } from '../../apply-now.ts';
import { mayAsk } from '../../collect.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { commandLine } from '../../command-line.ts';
import { usageError } from '../../invocation.ts';
import { plainOutcome } from '../../plain-outcome.ts';

type Flags = Partial<Omit<NewRule, 'name' | 'text'>> & { what?: string };

export async function add(
  invocation: Invocation,
  name: string | undefined,
  { what, ...flags }: Flags,
): Promise<Outcome> {
  const given = { ...flags, name, text: what };
  const asked = mayAsk(invocation, {}) ? await (await import('./interview.ts')).interview(given) : given;
  if (!asked) return plainOutcome({ json: {}, lines: ['Nothing was changed.'] });
  if (!asked.name || !/[\p{L}\p{N}]/u.test(asked.name))
    throw usageError('A rule needs a name.', 'Such as: harness-gc rules add "Stale runbooks"');
  if (asked.text?.trim() === '' || asked.tool?.trim() === '')
    throw usageError('--what and --tool cannot be empty.', 'Give some text, or leave the flag out.');
  if (/[\n\r]/.test(asked.tool ?? ''))
    throw usageError('--tool has several lines.', 'Join them with &&, or put them in a script.');

  const rule = { ...asked, name: asked.name, tool: asked.tool && asCode(asked.tool.trim()) };
  return planningAfresh(addRule)(invocation, rule);
}

async function addRule(invocation: Invocation, asked: Parameters<typeof planRule>[1]): Promise<Outcome> {
  const { project, notes } = await openToWrite(invocation);
  const { file, rules, plan, isNewFile } = await planRule(project, asked);
  if (isNewFile)
    notes.push(
      `From now on only the rules of ${file} run. To add the others that fit: ${commandLine(invocation.cwd, 'init')}`,
    );
  return applyNow(
    invocation,
    { root: project.root, notes },
    { command: 'rules add', summary: `Added the rule "${asked.name}" to ${file}`, plan, result: { file, rules } },
  );
}

/** In a code span, a command cannot be taken for prose. */
function asCode(tool: string): string {
  if (tool.startsWith('`') || /\bagent$/.test(tool)) return tool;
  return tool.includes('`') ? `\`\` ${tool} \`\`` : `\`${tool}\``;
}
