import { amount } from '../../../../core/text/phrases.ts';
import { openProject } from '../../../../engine/project.ts';
import { type ListedRule, listRules } from '../../../../features/rules/index.ts';
import { tableLines } from '../../../../report/table.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { commandLine } from '../../command-line.ts';
import { plainOutcome } from '../../plain-outcome.ts';

export async function list(invocation: Invocation): Promise<Outcome> {
  const result = await listRules(await openProject(invocation), invocation.env);
  const { file, rules, constraints, unread } = result;
  const enabled = rules.filter((rule) => rule.enabled);
  const disabled = rules.filter((rule) => !rule.enabled).map(({ name }) => name);
  const due = enabled.filter((rule) => rule.due).length;
  const [header = '', ...rows] = tableLines([
    ['Rule', 'Frequency', 'Auto-fix', 'Last run', 'Due', 'Runs'],
    ...enabled.map(cellsOf),
  ]);
  const table = [
    header,
    ...rows.flatMap((row, at) => [row, ...(enabled[at]?.notes ?? []).map((note) => `    ${note}`)]),
    '',
  ];
  const init = commandLine(invocation.cwd, 'init');
  const live = constraints.filter((constraint) => constraint.enabled).length;
  const lines = [
    ...(enabled.length > 0 ? table : []),
    ...(disabled.length > 0 ? [`Disabled: ${disabled.join(', ')}`] : []),
    ...unread.map((note) => `note: ${note}`),
    file === null
      ? enabled.length > 0
        ? `These rules fit this project. To write them down and adjust them: ${init}`
        : 'No rule fits this project yet.'
      : `${file} has ${amount(enabled.length, 'rule')} and ${amount(live, 'constraint')}.${enabled.length === 0 ? ` To add the rules that fit: ${init}` : ''}`,
    ...(due > 0 ? [`${due} ${due === 1 ? 'is' : 'are'} due: ${commandLine(invocation.cwd, 'run', '--due')}`] : []),
  ];
  return plainOutcome({ json: { result }, lines });
}

function cellsOf({ id, name, frequency, autoFix, lastRun, due, binding, checks, command }: ListedRule): string[] {
  const checked = checks.length > 4 ? `${checks.length} built-in checks` : checks.join(', ');
  const means = {
    check: checked,
    command: command ? `$ ${command}` : 'its command',
    agent: 'an agent, with --agent',
    none: 'nothing',
  }[binding];
  return [
    id ? `${id}: ${name}` : name,
    frequency,
    autoFix ? 'yes' : 'no',
    lastRun?.slice(0, 10) ?? 'never',
    due ? 'yes' : 'no',
    means,
  ];
}
