// Transcripts know a skill only by its name, so a new one would inherit the record of an earlier one of that name.

import type { Counts, Exposure, Personal, Usage } from '../../../core/usage.ts';
import type { Facts, Layer } from './facts.ts';
import { tally } from './tally.ts';

export function scopeOf(layer: Layer, { checkouts, globalScope }: Personal): string {
  return layer === 'global' ? globalScope : (checkouts[0] ?? '');
}

/**
 * Anchors (the counts from which probation starts) for the skills that the last scan did not find, or found with
 * another sidecar's anchor. File times play no part, since a clone has new ones. Earlier uses still count: it may be
 * the same skill, back with its branch.
 */
export function creationAnchors({ skills }: Facts, usage: Usage, personal: Personal): Map<string, Counts> {
  const anchors = new Map<string, Counts>();
  for (const layer of ['project', 'global'] as const) {
    const scan = usage.scans.get(scopeOf(layer, personal));
    if (!scan) continue;
    const fresh = skills.filter(({ real, sidecar, ...skill }) => {
      const [seen, anchor = 0] = [scan.skills[real], sidecar?.anchor];
      return skill.layer === layer && (seen === undefined || (anchor > 0 && anchor !== seen));
    });
    if (fresh.length === 0) continue;
    const countsIn = (exposures: Exposure[]) => tally(skills, { ...usage, exposures, contacts: [] }, personal).of;
    const [then, now] = [countsIn(personal.exposuresAt(scan)), countsIn(usage.exposures)];
    for (const skill of fresh) {
      // An earlier skill of this name may have been there after that scan. Only the sidecar says for how long.
      const age = skill.real in scan.skills ? (skill.sidecar?.opportunity ?? 0) : Number.POSITIVE_INFINITY;
      const opportunity = Math.max(then.get(skill)?.opportunity ?? 0, (now.get(skill)?.opportunity ?? 0) - age);
      const last = usage.anchors.get(skill.real);
      if (opportunity > (last?.opportunity ?? 0))
        anchors.set(skill.real, { opportunity, uses: last?.uses ?? 0, views: last?.views ?? 0 });
    }
  }
  return anchors;
}
