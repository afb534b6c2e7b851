import type { Counts, Personal, Usage } from '../../../core/usage.ts';
import { type Case, decide, type SkillDecision } from './decide.ts';
import { mentionsElsewhere } from './elsewhere.ts';
import type { Facts, SkillFacts } from './facts.ts';
import { type Tallies, type Tally, tally } from './tally.ts';

const NONE: Counts = { opportunity: 0, uses: 0, views: 0 };

/** One teammate's counts for the project's skills, by name. */
export type TeammateCounts = Map<string, Counts>;

export interface Judged extends SkillDecision, Counts {
  skill: SkillFacts;
  tally: Tally;
  /** All that this machine has counted, also before a restore, and the part of it that counts now. */
  ever: Counts;
  own: Counts;
  maturity: number;
}

export interface Judgement extends Omit<Tallies, 'of'> {
  judged: Judged[];
}

export function judgeSkills(
  facts: Facts,
  usage: Usage,
  places: Pick<Personal, 'checkouts' | 'realPathOf'>,
  teammates: TeammateCounts[] = [],
): Judgement {
  const { of, ...seen } = tally(facts.skills, usage, places);
  const counted = [...of].map(([skill, own]) => {
    const { maturity } = facts.terms[skill.layer];
    const ever = withSidecar(skill, own);
    const anchor = usage.anchors.get(skill.real);
    const since = combined(ever, anchor ?? NONE, (all, before) => Math.max(all - before, 0));
    // What teammates saw before a restore must not end its new probation.
    const isOnItsOwn = skill.layer === 'global' || (anchor !== undefined && since.opportunity < maturity);
    const theirs = isOnItsOwn ? [] : teammates.flatMap((teammate) => teammate.get(skill.name) ?? []);
    const elsewhere = skill.layer === 'global' ? mentionsElsewhere(skill, usage, places) : [];
    return {
      skill: { ...skill, mentions: [...skill.mentions, ...elsewhere] },
      tally: own,
      ever,
      own: since,
      maturity,
      ...theirs.reduce((sum, one) => combined(sum, one, (a, b) => a + b), since),
    };
  });

  const inUse = new Map(counted.flatMap(({ skill, uses }) => (uses > 0 ? [[skill.real, skill.name]] : [])));
  const judged = (['project', 'global'] as const).flatMap((layer) => {
    const own = counted.filter(({ skill }) => skill.layer === layer);
    const cases = own.map(({ skill, tally: { observed }, opportunity, uses, views }): Case => {
      const user = skill.namedBy.map((real) => inUse.get(real)).find(Boolean);
      const isUnseen = opportunity === 0 && observed === 0 && skill.sidecar?.opportunity === undefined;
      const doubt = skill.doubt ?? (isUnseen ? 'no transcript shows which skills were offered' : undefined);
      return { ...skill, opportunity, uses, views, doubt, heldBy: skill.mentions[0] ?? (user && `the skill ${user}`) };
    });
    const verdicts = decide(cases, facts.terms[layer]);
    return own.flatMap((one, at): Judged[] => {
      const verdict = verdicts[at];
      const overflow =
        one.tally.nameOnly > 0 && verdict?.state === 'probation'
          ? `; in ${one.tally.nameOnly} the listing was over its budget, and gave only its name`
          : '';
      const since = verdict?.state === 'dormant' && one.ever.uses + one.ever.views > 0 ? ' since it was restored' : '';
      return verdict ? [{ ...one, ...verdict, reason: verdict.reason + since + overflow }] : [];
    });
  });
  return { ...seen, judged };
}

export function shouldGo({ state }: SkillDecision): boolean {
  return state === 'dormant' || state === 'outcompeted';
}

/** Teammates have it too, and may use it. */
export function isShared({ skill }: Judged): boolean {
  return skill.isCommitted && skill.layer === 'project';
}

/** Those that `skills archive` takes without being given a name. */
export function isArchivable(judged: Judged): boolean {
  return shouldGo(judged) && judged.skill.isManaged && judged.skill.onlyByName === undefined;
}

/** The two sources overlap, so the larger counts. AutoHarness counts every request, so those known not to offer it come off. */
function withSidecar({ sidecar }: SkillFacts, own: Tally): Counts {
  const theirs = { ...NONE, ...sidecar, opportunity: (sidecar?.opportunity ?? 0) - own.unexposed };
  return combined(own, theirs, Math.max);
}

function combined(a: Counts, b: Counts, join: (a: number, b: number) => number): Counts {
  return { opportunity: join(a.opportunity, b.opportunity), uses: join(a.uses, b.uses), views: join(a.views, b.views) };
}
