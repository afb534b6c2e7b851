// Plans that add rules to a project.

import { basename } from 'node:path';
import type { CheckContext } from '../../core/check.ts';
import { filterAsync } from '../../core/collections.ts';
import { Refusal, UserError } from '../../core/errors.ts';
import type { Plan } from '../../core/plan/plan.ts';
import { overlay } from '../../core/snapshot/overlay.ts';
import { extensions } from '../../engine/extensions.ts';
import { planOf } from '../../engine/files.ts';
import type { Project } from '../../engine/project.ts';
import { selectChecks } from '../../engine/select-checks.ts';
import type { Harness } from '../../formats/harness-md/harness.ts';
import { plainName, rulesIn, wordsOf } from '../../formats/harness-md/rules.ts';
import { AGENT_TOOL } from '../../formats/harness-md/tool.ts';
import { addRules, type NewRule, newHarness } from '../../formats/harness-md/write-rules.ts';
import { isGenerated } from '../../formats/markdown/generated.ts';
import { bind } from './bind.ts';
import { knownRuleFor } from './catalogue.ts';
import { ownHarness } from './rulebook.ts';
import { type StarterRule, starterRules, toolOf, unfitNotes } from './starter.ts';

export interface Addition<Added = NewRule> {
  file: string;
  rules: Added[];
  plan: Plan;
  isNewFile: boolean;
}

/** The rules that fit, but for those whose work a rule of the file does already, or was told not to do. */
export async function planInit(project: Project): Promise<Addition<StarterRule> & { notes: string[] }> {
  const { context } = project;
  const harness = await ownHarness(context);
  const bound = await Promise.all((harness ? rulesIn(harness) : []).map((rule) => bind(context, rule)));
  const whole = await extensions().checks();
  // A rule that is about one subject of a check leaves the others undone.
  const done = new Set(
    bound
      .flatMap(({ rule, builtIns }) => (rule.isEnabled ? (builtIns?.checks ?? []) : []))
      .flatMap((check) => (whole.includes(check) ? check.id : [])),
  );
  const isNew = async ({ name }: NewRule): Promise<boolean> => {
    const entry = await knownRuleFor(name);
    const isNamed = bound.some(({ rule }) => entry?.names.some((one) => plainName(one) === plainName(rule.name)));
    return !isNamed && !(await selectChecks(entry?.checks)).every(({ id }) => done.has(id));
  };
  const rules = await filterAsync(await starterRules(context), isNew);
  return { ...(await additionOf(project, harness, rules)), notes: await unfitNotes(context) };
}

export async function planRule(project: Project, asked: Pick<NewRule, 'name'> & Partial<NewRule>): Promise<Addition> {
  const harness = await ownHarness(project.context);
  const twin = harness && rulesIn(harness).find(({ isLive, name }) => isLive && wordsOf(name) === wordsOf(asked.name));
  if (harness && twin) {
    throw new Refusal(
      `${harness.file.where(twin.start)} has the rule "${twin.name}" already. No files were modified.`,
      {
        code: 'rule-exists',
        hint: 'Edit it there, or choose another name.',
      },
    );
  }
  const entry = await knownRuleFor(asked.name);
  const { name, text = name, frequency = 'weekly', autoFix = false } = asked;
  const written = asked.tool ?? (entry && asked.enforcement !== 'agent' ? toolOf(entry) : undefined);
  const enforcement =
    asked.enforcement ?? (written === undefined || written === AGENT_TOOL ? 'agent' : 'deterministic');
  const tool = written ?? (enforcement === 'agent' ? AGENT_TOOL : 'none yet');
  return additionOf(project, harness, [{ name, text, frequency, enforcement, tool, autoFix }]);
}

async function additionOf<Added extends NewRule>(
  { root, context }: Project,
  harness: Harness | undefined,
  rules: Added[],
): Promise<Addition<Added>> {
  const operation = harness ? addRules(harness, rules) : newHarness('HARNESS.md', basename(root), rules);
  const plan = await planOf(context, [{ operations: rules.length > 0 ? [operation] : [], premises: [] }]);
  if (rules.length > 0)
    await verify({ ...context, snapshot: await overlay(context.snapshot, plan.operations) }, harness, rules);
  return { file: operation.path, rules, plan, isNewFile: !harness };
}

async function verify(planned: CheckContext, before: Harness | undefined, rules: NewRule[]): Promise<void> {
  const after = await ownHarness(planned);
  const liveIn = (harness: Harness | undefined): number[] =>
    (harness ? rulesIn(harness) : []).flatMap(({ isLive, start }) => (isLive ? start : []));
  const last = liveIn(after).at(-1) ?? 0;
  if (after && isGenerated(after.file, last)) {
    throw new Refusal(`${after.file.path} is generated, and would lose the rule. No files were modified.`, {
      code: 'generated-text',
      hint: 'Add it to the source.',
    });
  }
  if (liveIn(after).length === liveIn(before).length + rules.length) return;
  const where =
    before?.unclosed === undefined ? (before?.file.path ?? 'HARNESS.md') : before.file.where(before.unclosed);
  throw new UserError(`${where} has something that would hide a new rule. No files were modified.`, {
    code: 'not-added',
    hint: 'Close the comment or the code block that is left open.',
  });
}
