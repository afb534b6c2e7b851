import { decisionsOf, type Visible } from '../decisions.ts';
import type { Draft } from '../draft.ts';
import { aged, olderThan } from '../pass.ts';

/** From the oldest. */
export async function staleProvisionals(draft: Draft, days: number): Promise<Visible[]> {
  const isOld = olderThan(days, draft.now);
  return (await decisionsOf(draft))
    .filter(({ value }) => value.status === 'provisional' && isOld(value.timestamp))
    .sort((a, b) => aged(b.value, draft.now).age_days - aged(a.value, draft.now).age_days);
}

/** Returns their ids. One whose file disagrees with the index may have been superseded meanwhile, and stays. */
export function promote({ now }: Draft, decisions: Visible[]): string[] {
  const sound = decisions.filter(({ isSound }) => isSound);
  for (const { change } of sound)
    change({ status: 'active', promoted_by: 'housekeeping-promote_provisionals', promoted_at: now.toISOString() });
  return sound.map(({ value }) => value.id);
}
