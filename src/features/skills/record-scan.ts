import { UserError } from '../../core/errors.ts';
import { unfinishedNotes } from '../../core/journal/unfinished.ts';
import { HOME, isInside } from '../../core/paths.ts';
import type { Usage } from '../../core/usage.ts';
import type { LoggedUser } from './logged-user.ts';
import { creationAnchors, scopeOf } from './usage/creation-dates.ts';
import { type Facts, type Layer, type SkillFacts, watchedIn } from './usage/facts.ts';

/** Takes in the new counts, and records the scan. */
export function takeInCounts(root: string, facts: Facts, user: LoggedUser, isRecovered = false): Usage {
  const usage = user.usage(watchedIn(facts));
  // A skill that an unfinished run has moved would pass for gone, and for new once it is back.
  if (isRecovered || unfinishedNotes(root, user.env).length === 0) recordScan(facts, usage, user);
  return usage;
}

/** Gives new skills their probation, and notes what is installed, and which global skills this project names. */
function recordScan(facts: Facts, usage: Usage, user: LoggedUser): void {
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
