// What each act on skills changes.

import { groupBy, unique } from '../../core/collections.ts';
import { Refusal } from '../../core/errors.ts';
import { nameOf } from '../../core/paths.ts';
import { type Operation, type Part, type Plan, PROJECT } from '../../core/plan/plan.ts';
import { POLICY_FILE, USER_POLICY_FILE } from '../../core/policy/policy.ts';
import { planInRoots } from '../../core/snapshot/home.ts';
import { changeJson, objectAt } from '../../documents/json-change.ts';
import { planOf } from '../../engine/files.ts';
import { keepPrivateIn } from '../../engine/privacy/keep-private.ts';
import { stringsOf, valueAt } from '../../formats/data.ts';
import type { SkillReport } from './skill-report.ts';
import type { SkillFacts } from './usage/facts.ts';
import { type ArchivedSkill, freeArchivePaths } from './usage/inventory.ts';
import { type Judged, shouldGo } from './usage/judge-skills.ts';

function move(path: string, to: string): Operation {
  return { op: 'move', root: PROJECT, path, to: { root: PROJECT, path: to } };
}

export async function planIn({ project, user }: SkillReport, parts: Part[]): Promise<Plan> {
  return planInRoots(project.userRoots, await keepPrivateIn(project, await planOf(project.context, parts), user.env));
}

/** A skill goes with its links. Of one that lies outside every folder of skills, only the links go. */
export function archivePlan(skillReport: SkillReport, skills: SkillFacts[]): Promise<Plan> {
  const { snapshot } = skillReport.project.context;
  const taken = new Set<string>();
  const parts = skills.map(({ name, layer, aliases }): Part => {
    const places = [...new Map(aliases.map((alias) => [alias.place, alias])).values()];
    const clone = places.find(
      ({ place }) => snapshot.entry(place)?.kind === 'opaque' || snapshot.entry(`${place}/.git`),
    );
    if (clone)
      throw new Refusal(
        `${clone.path} is a repository of its own, and nothing in .git is ever moved. No files were modified.`,
        { code: 'outside-project', hint: `Mute ${name}, or move it yourself.` },
      );
    const archivePaths = freeArchivePaths(snapshot, places, taken);
    for (const shelf of archivePaths) taken.add(shelf);
    const sidecars = places.flatMap(({ place, isLink }) => (isLink ? [] : `${place}/.sidecar.json`));
    const premises = [...sidecars, ...(layer === 'global' ? [USER_POLICY_FILE] : [])].map((path) => ({
      path,
      state: 'content' as const,
    }));
    return { operations: places.map(({ place }, at) => move(place, archivePaths[at] ?? '')), premises };
  });
  return planIn(skillReport, parts);
}

/** For the journal. */
export function archiveSummary(judged: Judged[]): string {
  return `Archived ${judged.map(({ skill, reason }) => `${skill.name} (${reason})`).join(', ')}`;
}

export function restorePlan(skillReport: SkillReport, archived: ArchivedSkill[]): Promise<Plan> {
  const moves = archived.flatMap(({ parts }) => parts);
  const live = moves.find(({ origin }) => skillReport.project.context.snapshot.entry(origin));
  if (live)
    throw new Refusal(`${live.origin} exists, and is never written over. No files were modified.`, {
      code: 'target-exists',
      hint: `Rename it, or archive it first: harness-gc skills archive ${nameOf(live.origin)}`,
    });
  return planIn(skillReport, [{ operations: moves.map(({ path, origin }) => move(path, origin)), premises: [] }]);
}

/**
 * Undoing an archive brings a skill back with its old counts. Those must not get it archived again at the next start.
 */
export function forgiveArchived({ user }: SkillReport, judged: Judged[]): void {
  for (const { skill, ever, own } of judged.filter(shouldGo)) {
    const anchor = { opportunity: ever.opportunity, uses: ever.uses - own.uses, views: ever.views - own.views };
    user.log().add({ anchor: { folder: skill.real, ...anchor } });
  }
  user.log().save();
}

/** A restored skill is judged only by what comes after. */
export function startAnew({ user }: SkillReport, judged: Judged[]): void {
  for (const { skill, ever } of judged) user.log().add({ anchor: { folder: skill.real, ...ever } });
  user.log().save();
}

/** Each layer's policy file has the lists of its own skills. */
export async function listPlan(
  skillReport: SkillReport,
  skills: SkillFacts[],
  list: 'pinned' | 'adopted',
  isMember: boolean,
): Promise<Plan> {
  const parts = [...groupBy(skills, ({ layer }) => layer)].map(([layer, own]) =>
    changeJson(skillReport.project.context, layer === 'global' ? USER_POLICY_FILE : POLICY_FILE, (settings) => {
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
  return planIn(skillReport, await Promise.all(parts));
}
