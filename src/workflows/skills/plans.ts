// What each act on skills changes.

import { changeJson, objectAt } from '../../analysis/json-change.ts';
import { Reader } from '../../analysis/reader.ts';
import type { SkillFacts } from '../../analysis/trial/facts.ts';
import { freeShelves, type Shelved } from '../../analysis/trial/inventory.ts';
import type { Judged } from '../../analysis/trial/review.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { Refusal } from '../../core/errors.ts';
import { nameOf } from '../../core/paths.ts';
import { type Operation, type Part, type Plan, PROJECT } from '../../core/plan/plan.ts';
import { POLICY_FILE, USER_POLICY_FILE } from '../../core/policy/policy.ts';
import { planInRoots } from '../../core/snapshot/home.ts';
import { locate } from '../../core/snapshot/locate.ts';
import { stringsOf, valueAt } from '../../formats/data.ts';
import { planOf } from '../files.ts';
import type { Trial } from './trial.ts';

const CODEX_POLICY = 'policy:\n  allow_implicit_invocation: false\n';

function move(path: string, to: string): Operation {
  return { op: 'move', root: PROJECT, path, to: { root: PROJECT, path: to } };
}

async function planIn({ project: { context, userRoots } }: Trial, parts: Part[]): Promise<Plan> {
  return planInRoots(userRoots, await planOf(context, parts));
}

/** A skill goes with its links. Of one that lies outside every folder of skills, only the links go. */
export function archivePlan(trial: Trial, skills: SkillFacts[]): Promise<Plan> {
  const { snapshot } = trial.project.context;
  const taken = new Set<string>();
  const parts = skills.map(({ name, layer, aliases }): Part => {
    const places = [...new Map(aliases.map((alias) => [alias.place, alias])).values()];
    const clone = places.find(
      ({ place }) => snapshot.entry(place)?.kind === 'opaque' || snapshot.entry(`${place}/.git`),
    );
    if (clone)
      throw new Refusal(
        `${clone.path} is a repository of its own, and nothing in .git is ever moved. No files were modified.`,
        { code: 'outside-roots', hint: `Mute ${name}, or move it yourself.` },
      );
    const shelves = freeShelves(snapshot, places, taken);
    for (const shelf of shelves) taken.add(shelf);
    const sidecars = places.flatMap(({ place, isLink }) => (isLink ? [] : `${place}/.sidecar.json`));
    const premises = [...sidecars, ...(layer === 'global' ? [USER_POLICY_FILE] : [])].map((path) => ({
      path,
      state: 'content' as const,
    }));
    return { operations: places.map(({ place }, at) => move(place, shelves[at] ?? '')), premises };
  });
  return planIn(trial, parts);
}

/** For the journal. */
export function archiveSummary(judged: Judged[]): string {
  return `Archived ${judged.map(({ skill, reason }) => `${skill.name} (${reason})`).join(', ')}`;
}

export function restorePlan(trial: Trial, shelved: Shelved[]): Promise<Plan> {
  const moves = shelved.flatMap(({ parts }) => parts);
  const live = moves.find(({ origin }) => trial.project.context.snapshot.entry(origin));
  if (live)
    throw new Refusal(`${live.origin} exists, and is never written over. No files were modified.`, {
      code: 'target-exists',
      hint: `Rename it, or archive it first: harness-gc skills archive ${nameOf(live.origin)}`,
    });
  return planIn(trial, [{ operations: moves.map(({ path, origin }) => move(path, origin)), premises: [] }]);
}

/** Whichever way a skill comes back, what was counted until now no longer counts against it. */
export function startAnew({ user }: Trial, judged: Judged[]): void {
  for (const { skill, ever } of judged) user.log().add({ anchor: { folder: skill.real, ...ever } });
  user.log().save();
}

/** Each layer's policy file has the lists of its own skills. */
export async function listPlan(
  trial: Trial,
  skills: SkillFacts[],
  list: 'pinned' | 'adopted',
  isMember: boolean,
): Promise<Plan> {
  const parts = [...groupBy(skills, ({ layer }) => layer)].map(([layer, own]) =>
    changeJson(trial.project.context, layer === 'global' ? USER_POLICY_FILE : POLICY_FILE, (settings) => {
      const [before, names] = [stringsOf(valueAt(settings, 'skills', list)), own.map(({ name }) => name)];
      const after = isMember ? unique([...before, ...names]) : before.filter((name) => !names.includes(name));
      if (after.length === before.length) return settings;
      return {
        ...(Object.keys(settings).length === 0 && { version: 1 }),
        ...settings,
        skills: { ...objectAt(settings.skills, 'skills'), [list]: after },
      };
    }),
  );
  return planIn(trial, await Promise.all(parts));
}

/** Takes a skill out of the listing. A person can still call it by name. */
export async function mutePlan(trial: Trial, skills: SkillFacts[]): Promise<Plan> {
  const { context } = trial.project;
  const beyond = skills.find(({ aliases }) => aliases.every(({ host }) => host === undefined));
  if (beyond)
    throw new Refusal(`Neither Claude Code nor Codex loads ${beyond.name}. No files were modified.`, {
      code: 'cannot-mute',
      hint: 'Archive it instead.',
    });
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
  const policies = skills
    .flatMap(({ aliases }) => aliases.find(({ host }) => host === 'codex') ?? [])
    .map(({ path }) => codexMute(trial, path));
  return planIn(trial, await Promise.all([...overrides, ...policies]));
}

async function codexMute({ project: { context } }: Trial, folder: string): Promise<Part> {
  const path = `${locate(context.snapshot, folder)?.path ?? folder}/agents/openai.yaml`;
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
  if (operation) return { operations: [operation], premises: [] };
  throw new Refusal(`${path} cannot be edited safely. No files were modified.`, {
    code: 'cannot-mute',
    hint: 'Set policy.allow_implicit_invocation to false there yourself.',
  });
}
