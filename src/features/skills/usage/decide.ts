import { compareText } from '../../../core/collections.ts';
import type { Counts } from '../../../core/usage.ts';
import type { Terms } from './facts.ts';

type SkillState = 'probation' | 'kept' | 'spared' | 'dormant' | 'outcompeted' | 'pinned' | 'unknown';

export interface Case extends Counts {
  name: string;
  isManaged: boolean;
  isPinned: boolean;
  /** What relies on it. */
  heldBy?: string;
  /** Why its counts prove nothing. */
  doubt?: string;
}

export interface SkillDecision {
  state: SkillState;
  reason: string;
}

/** Judges the skills of one layer. Time plays no part: only the requests in which a skill was offered. */
export function decide(cases: Case[], terms: Terms): SkillDecision[] {
  const verdicts = cases.map((one) => judge(one, terms));
  const pool = cases.filter((one, at) => verdicts[at]?.state === 'kept' && one.isManaged && one.heldBy === undefined);
  // Rates are compared as products of whole numbers, so that equal ones tie.
  const lowestFirst = pool.sort(
    (a, b) => a.uses * b.opportunity - b.uses * a.opportunity || compareText(a.name, b.name),
  );
  const overCapacity = new Set(lowestFirst.slice(0, Math.max(pool.length - terms.capacity, 0)));
  return verdicts.map((verdict, at) => {
    const one = cases[at];
    return one && overCapacity.has(one)
      ? {
          state: 'outcompeted',
          reason: `${verdict.reason}, and ${terms.capacity} others, all that there is room for, are used as much or more`,
        }
      : verdict;
  });
}

function judge(
  { opportunity, uses, views, isPinned, heldBy, doubt }: Case,
  { maturity, isReviewSuspended }: Terms,
): SkillDecision {
  const times = (count: number): string => (count === 1 ? 'once' : `${count} times`);
  const record = `${uses === 0 ? 'never used' : `used ${times(uses)}`} in ${opportunity} requests`;
  if (isPinned) return { state: 'pinned', reason: `pinned; ${record}` };
  if (doubt !== undefined) return { state: 'unknown', reason: doubt };
  if (opportunity < maturity)
    return { state: 'probation', reason: `offered in ${opportunity} of ${maturity} requests` };
  if (heldBy !== undefined) return { state: 'kept', reason: `${record}; ${heldBy} names it` };
  if (uses > 0) return { state: 'kept', reason: record };
  if (views > 0) return { state: 'spared', reason: `${record}, but read ${times(views)}` };
  return isReviewSuspended
    ? { state: 'spared', reason: `${record}; the review is suspended` }
    : { state: 'dormant', reason: `never used or read in ${opportunity} requests` };
}
