// Gives each skill the requests and contacts that are its own.

import { dirname, join, sep } from 'node:path';
import { addTo, compareText, unique } from '../../../core/collections.ts';
import { memoByName } from '../../../core/memo.ts';
import type { Channel, Contact, Counts, Listed, ObservedHost, Personal, Usage } from '../../../core/usage.ts';
import type { SkillFacts } from './facts.ts';

export interface Tally extends Counts {
  channels: Partial<Record<Channel, number>>;
  lastUse?: string;
  /** Requests under a listing of a host that loads it, and those of them that gave only its name. */
  observed: number;
  nameOnly: number;
  /** Claude Code's requests that are known, and did not offer it. */
  unexposed: number;
}

export interface Tallies {
  of: Map<SkillFacts, Tally>;
  /** In this project. */
  requests: number;
  /** Those whose requests bear on this project, or on a global skill. */
  hosts: ObservedHost[];
  /** What this project's sessions listed and is not installed, such as the skills of plugins and of the hosts. */
  others: { name: string; opportunity: number; uses: number }[];
}

type Places = Pick<Personal, 'checkouts' | 'realPathOf'>;

export function tally(skills: SkillFacts[], usage: Usage, places: Places): Tallies {
  const owners = new Owners(skills, places);
  const of = new Map(
    skills.map((skill): [SkillFacts, Tally] => [
      skill,
      { opportunity: 0, uses: 0, views: 0, channels: {}, observed: 0, nameOnly: 0, unexposed: 0 },
    ]),
  );
  const others = new Map<string, Tallies['others'][number]>();

  // Thousands of sessions share a few listings.
  const totals = new Map<Listed[] | undefined, Record<string, number>>();
  for (const { host, place, listing, requests } of usage.exposures) {
    const [counts, key] = [totals.get(listing) ?? {}, `${host} ${owners.isOwn(place)}`];
    totals.set(listing, { ...counts, [key]: (counts[key] ?? 0) + requests });
  }
  const hosts: ObservedHost[] = [];
  let inProject = 0;
  for (const [listing, counts] of totals) {
    for (const host of ['claude', 'codex'] as const) {
      const [here = 0, elsewhere = 0] = [counts[`${host} true`], counts[`${host} false`]];
      if (here + elsewhere === 0) continue;
      if (here > 0 || skills.some(({ layer }) => layer === 'global')) hosts.push(host);
      inProject += here;
      const offered = new Map<SkillFacts | string, boolean>();
      // Where Codex describes no skill at all, a bare name counts as an offer, since all skills are listed alike.
      const offersByName = host === 'codex' && !listing?.some(([, isDescribed]) => isDescribed);
      for (const [name, isDescribed, folder] of listing ?? []) {
        const owner = (folder === undefined ? owners.named(name, true) : owners.holding(folder)) ?? name;
        offered.set(owner, isDescribed || offersByName || offered.get(owner) === true);
      }
      for (const [skill, own] of of) {
        const requests = skill.layer === 'global' ? here + elsewhere : here;
        if (offered.get(skill)) own.opportunity += requests;
        else if (host === 'claude') own.unexposed += requests;
        if (offered.get(skill) === false) own.nameOnly += requests;
        if (listing && skill.aliases.some((alias) => alias.host === host)) own.observed += requests;
      }
      for (const [name, isDescribed] of here > 0 ? offered : []) {
        if (typeof name === 'string')
          others.set(name, {
            name,
            uses: 0,
            opportunity: (others.get(name)?.opportunity ?? 0) + (isDescribed ? here : 0),
          });
      }
    }
  }

  for (const contact of usage.contacts) {
    const own = owners.of(contact).flatMap((skill) => of.get(skill) ?? []);
    for (const one of own) count(one, contact);
    const other =
      own.length === 0 && contact.channel !== 'agent' && contact.places.some(owners.isHere)
        ? others.get(contact.name ?? '')
        : undefined;
    if (other) other.uses++;
  }
  for (const own of of.values()) settle(own);
  return {
    of,
    requests: inProject,
    hosts: unique(hosts).sort(),
    others: [...others.values()].sort((a, b) => compareText(a.name, b.name)),
  };
}

function count(own: Tally, { channel, time }: Contact): void {
  own.channels[channel] = (own.channels[channel] ?? 0) + 1;
  if (channel !== 'view' && time !== undefined && time > (own.lastUse ?? '')) own.lastUse = time;
}

/** A call of a subagent and the record of its preload are one use. */
function settle(own: Tally): void {
  const { view = 0, agent = 0, ...channels } = own.channels;
  own.channels = agent > (channels.preload ?? 0) ? { ...channels, preload: agent } : channels;
  own.uses = Object.values(own.channels).reduce((sum, uses) => sum + uses, 0);
  own.views = view;
}

class Owners {
  private readonly byFolder = new Map<string, SkillFacts>();
  private readonly byName = new Map<string, SkillFacts[]>();

  constructor(
    private readonly skills: SkillFacts[],
    private readonly places: Places,
  ) {
    for (const skill of skills) {
      this.byFolder.set(skill.real, skill);
      for (const { absolute, path, host, listedAs } of skill.aliases) {
        const twins = path.startsWith('~') ? [] : places.checkouts.map((checkout) => join(checkout, path));
        for (const folder of [absolute, ...twins]) this.byFolder.set(folder, skill);
        if (host === 'claude') addTo(this.byName, listedAs, skill);
      }
    }
  }

  readonly isHere = memoByName((place): boolean => {
    const isIn = (path: string | undefined): boolean =>
      this.places.checkouts.some((checkout) => `${path}${sep}`.startsWith(checkout + sep));
    return isIn(place) || (place !== '' && isIn(this.places.realPathOf(place)));
  });

  /** A repository inside the project has skills of its own, so its requests do not count against ours. */
  readonly isOwn = memoByName((place): boolean => {
    const { checkouts, realPathOf } = this.places;
    const isNested = (folder: string): boolean =>
      !checkouts.includes(folder) &&
      dirname(folder) !== folder &&
      (realPathOf(join(folder, '.git')) !== undefined || isNested(dirname(folder)));
    return this.isHere(place) && (checkouts.includes(place) || !isNested(realPathOf(place) ?? place));
  });

  /** A copy elsewhere is another skill. */
  readonly holding = memoByName((path): SkillFacts | undefined => {
    const above = (start: string | undefined): SkillFacts | undefined =>
      start === undefined
        ? undefined
        : (this.byFolder.get(start) ?? (dirname(start) === start ? undefined : above(dirname(start))));
    return above(path) ?? above(this.places.realPathOf(path));
  });

  /** In Claude Code, the user's own skill wins over the project's of the same name. */
  named(name: string, isHere: boolean): SkillFacts | undefined {
    const same = this.byName.get(name) ?? [];
    return same.find(({ layer }) => layer === 'global') ?? (isHere ? same[0] : undefined);
  }

  of({ channel, name = '', path, places }: Contact): SkillFacts[] {
    const isGone = (one: string): boolean => this.places.realPathOf(one) === undefined;
    // A session whose folder is gone may have run in a worktree of this project, or in the project before it moved.
    const isHere = places.some(this.isHere) || (places.some(Boolean) && places.every(isGone));
    if (channel === 'agent')
      return this.skills.filter(
        ({ layer, preloadedBy }) => preloadedBy.includes(name) && (isHere || layer === 'global'),
      );
    const located = path === undefined ? undefined : this.holding(path);
    if (located) return [located];
    if (channel === 'view' || channel === 'read' || channel === 'mention') {
      if (path === undefined || !isHere || !isGone(path)) return [];
      const spelt = `${path.replaceAll(sep, '/')}/`;
      return this.skills.filter(({ aliases }) => aliases.some((alias) => spelt.includes(`/${alias.path}/`)));
    }
    // A folder that is gone may be where this very skill once lay.
    const named = path !== undefined && !isGone(path) ? undefined : this.named(name, isHere);
    return named ? [named] : [];
  }
}
