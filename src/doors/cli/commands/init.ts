import { amount, listed } from '../../../core/text/phrases.ts';
import { openToWrite } from '../../../engine/project.ts';
import { initLines, planInit } from '../../../features/rules/index.ts';
import { planJson } from '../../../report/json.ts';
import { applyNow } from '../apply-now.ts';
import type { Invocation, Outcome } from '../command.ts';
import { commandLine } from '../command-line.ts';
import { type HookChoices, planHooks } from '../init/init-hooks.ts';
import { planWorkflows } from '../init/init-workflows.ts';

interface InitFlags extends HookChoices {
  workflow?: boolean;
  action?: string;
}

async function initHooks(invocation: Invocation, choices: HookChoices): Promise<Outcome> {
  const { project, notes } = await openToWrite({
    ...invocation,
    user: choices.user || choices.unattended !== undefined,
  });
  const { plan, hosts, notes: more } = await planHooks(project, choices);
  const files = planJson(plan).map(({ path }) => path);
  const allowed = choices.unattended?.filter((word) => word !== 'none') ?? [];
  const permission =
    allowed.length > 0
      ? `Let the hooks change ${listed(allowed)} without asking`
      : 'Withdrew what the hooks may change without asking';
  const [command, done, nothing] =
    hosts.length > 0
      ? ['init --hooks', 'Set up the hooks', 'The hooks are there already']
      : ['init --unattended', permission, 'That is set already'];
  return applyNow(
    invocation,
    { root: project.root, notes: [...notes, ...more] },
    {
      command,
      summary: files.length > 0 ? `${done}, in ${listed(files)}` : nothing,
      plan,
      result: { hosts, files },
    },
  );
}

export async function init(invocation: Invocation, flags: InitFlags): Promise<Outcome> {
  if (flags.hooks || flags.user || flags.unattended) return initHooks(invocation, flags);
  const { project, notes } = await openToWrite(invocation);
  const { root } = project;
  if (flags.workflow) {
    const { plan, notes: more } = await planWorkflows(invocation, project, flags.action);
    const files = plan.operations.map(({ path }) => path);
    const summary = files.length > 0 ? `Wrote ${files.join(' and ')}` : 'The workflows are there already';
    return applyNow(
      invocation,
      { root, notes: [...notes, ...more] },
      { command: 'init --workflow', summary, plan, result: { files } },
    );
  }
  const { file, rules, plan, isNewFile, notes: unfit } = await planInit(project);
  const nothing = isNewFile ? 'No rule fits this project yet' : `${file} has all the rules that fit`;
  return applyNow(
    invocation,
    { root, notes: [...notes, ...unfit] },
    {
      command: 'init',
      summary:
        rules.length === 0 ? nothing : `${isNewFile ? 'Wrote' : 'Added'} ${amount(rules.length, 'rule')} to ${file}`,
      plan,
      result: { file, rules },
      lines: initLines(rules, (...words) => commandLine(invocation.cwd, ...words)),
    },
  );
}
