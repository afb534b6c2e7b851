import { UserError } from '../../core/errors.ts';
import { HOME, isInside } from '../../core/paths.ts';
import type { Usage } from '../../core/usage.ts';
import type { ThisUser } from './personal.ts';
import { creationAnchors, scopeOf } from './usage/creation-dates.ts';
import type { Facts, Layer, SkillFacts } from './usage/facts.ts';

/** Gives new skills their probation, and notes what is installed, and which global skills this project names. */
export function recordScan(facts: Facts, usage: Usage, user: ThisUser): void {
  const log = user.log();
  const inLayer = (layer: Layer): SkillFacts[] => facts.skills.filter((skill) => skill.layer === layer);
  const holderOf = ({ mentions, namedBy }: SkillFacts): string =>
    mentions.find((place) => !isInside(place, HOME)) ??
    inLayer('project').find(({ real }) => namedBy.includes(real))?.aliases[0]?.path ??
    '';
  const holds = Object.fromEntries(inLayer('global').map((skill) => [skill.real, holderOf(skill)]));
  // The anchors are written first: a process that reads the scan no longer takes their skills for new.
  for (const [folder, counts] of creationAnchors(facts, usage, user)) log.add({ anchor: { folder, ...counts } });
  for (const layer of ['project', 'global'] as const) {
    const skills = Object.fromEntries(inLayer(layer).map(({ real, sidecar }) => [real, sidecar?.anchor ?? 0]));
    log.addScan(scopeOf(layer, user), { skills, holds: layer === 'project' ? holds : undefined });
  }
  try {
    log.save();
  } catch (error) {
    // Without a state folder nothing is archived either.
    if (!(error instanceof UserError)) throw error;
  }
}
