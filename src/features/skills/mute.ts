import { groupBy } from '../../core/collections.ts';
import { Refusal } from '../../core/errors.ts';
import { type Part, type Plan, PROJECT } from '../../core/plan/plan.ts';
import { locate } from '../../core/snapshot/locate.ts';
import { changeJson, objectAt } from '../../documents/json-change.ts';
import { Reader } from '../../documents/reader.ts';
import { entriesOf, valueAt } from '../../formats/data.ts';
import { planIn } from './plans.ts';
import type { SkillReport } from './skill-report.ts';
import type { SkillFacts } from './usage/facts.ts';
import { CLAUDE_SETTINGS } from './usage/terms.ts';

const CODEX_POLICY = 'policy:\n  allow_implicit_invocation: false\n';

/** Takes a skill out of the listing. A person can still call it by name. */
export async function mutePlan(skillReport: SkillReport, skills: SkillFacts[]): Promise<Plan> {
  const { context } = skillReport.project;
  const beyond = skills.find(({ aliases }) => aliases.every(({ host }) => host === undefined));
  if (beyond)
    throw new Refusal(`Neither Claude Code nor Codex loads ${beyond.name}. No files were modified.`, {
      code: 'cannot-mute',
      hint: 'Archive it instead.',
    });
  refuseShadowed(skillReport, skills);
  const ofClaude = skills.flatMap(({ layer, aliases }) =>
    aliases.flatMap(({ host, listedAs }) => (host === 'claude' ? { layer, listedAs } : [])),
  );
  const overrides = [
    ...groupBy(ofClaude, ({ layer }) =>
      layer === 'global' ? '~/.claude/settings.json' : '.claude/settings.local.json',
    ),
  ].map(([path, own]) =>
    changeJson(context, path, (settings) => {
      const before = objectAt(settings.skillOverrides, `skillOverrides in ${path}`);
      const muted = own
        .filter(({ listedAs }) => before[listedAs] !== 'off')
        .map(({ listedAs }) => [listedAs, 'user-invocable-only']);
      return { ...settings, skillOverrides: { ...before, ...Object.fromEntries(muted) } };
    }),
  );
  const policies = codexPoliciesOf(skillReport, skills).map((path) => codexMute(skillReport, path));
  return planIn(skillReport, await Promise.all([...overrides, ...policies]));
}

async function codexMute({ project: { context } }: SkillReport, path: string): Promise<Part> {
  if (!context.snapshot.entry(path))
    return { operations: [{ op: 'create', root: PROJECT, path, content: Buffer.from(CODEX_POLICY) }], premises: [] };
  const reader = new Reader(context);
  const [file, policy] = [await reader.text(path), valueAt(await reader.data(path), 'policy')];
  if (valueAt(policy, 'allow_implicit_invocation') === false) return { operations: [], premises: [] };
  const allowed = file && /(?<=^\s+allow_implicit_invocation:\s*)true\b/m.exec(file.text);
  const operation = allowed
    ? file.replace({ start: allowed.index, end: allowed.index + 4 }, 'false')
    : policy === undefined && reader.problems.length === 0
      ? file?.append(CODEX_POLICY)
      : undefined;
  if (operation) return { operations: [operation], premises: [{ path, state: 'content' }] };
  throw new Refusal(`${path} cannot be edited safely. No files were modified.`, {
    code: 'cannot-mute',
    hint: 'Set policy.allow_implicit_invocation to false there yourself.',
  });
}

/** Puts a skill back in the listing, whichever of Claude Code's settings took it out. */
export async function unmutePlan(skillReport: SkillReport, skills: SkillFacts[]): Promise<Plan> {
  const { context } = skillReport.project;
  const names = skills.flatMap(claudeNamesOf);
  const overrides = CLAUDE_SETTINGS.map((path) =>
    changeJson(context, path, (settings) => {
      const before = entriesOf(settings.skillOverrides);
      const after = before.filter(([name, value]) => value === 'on' || !names.includes(name));
      return after.length === before.length ? settings : { ...settings, skillOverrides: Object.fromEntries(after) };
    }),
  );
  const policies = codexPoliciesOf(skillReport, skills).map(async (path): Promise<Part> => {
    const file = await new Reader(context).text(path);
    const denied = file && /(?<=^\s+allow_implicit_invocation:\s*)false\b/m.exec(file.text);
    const operations = denied ? [file.replace({ start: denied.index, end: denied.index + 5 }, 'true')] : [];
    return { operations, premises: [] };
  });
  return planIn(skillReport, await Promise.all([...overrides, ...policies]));
}

/** Claude Code's overrides go by name, and under a shared name it lists the global skill. */
function refuseShadowed({ facts }: SkillReport, skills: SkillFacts[]): void {
  const names = skills.filter(({ layer }) => layer === 'project').flatMap(claudeNamesOf);
  const twin = facts.skills.find(
    (other) =>
      other.layer === 'global' &&
      !skills.some(({ real }) => real === other.real) &&
      claudeNamesOf(other).some((name) => names.includes(name)),
  );
  if (twin)
    throw new Refusal(
      `Claude Code mutes by name, so this would mute ${twin.aliases[0]?.path} too. No files were modified.`,
      {
        code: 'cannot-mute',
        hint: `The project's ${twin.name} costs nothing there already. Archive it, or rename it.`,
      },
    );
}

function claudeNamesOf({ aliases }: SkillFacts): string[] {
  return aliases.flatMap(({ host, listedAs }) => (host === 'claude' ? listedAs : []));
}

function codexPoliciesOf({ project: { context } }: SkillReport, skills: SkillFacts[]): string[] {
  return skills
    .flatMap(({ aliases }) => aliases.find(({ host }) => host === 'codex') ?? [])
    .map(({ path }) => `${locate(context.snapshot, path)?.path ?? path}/agents/openai.yaml`);
}
