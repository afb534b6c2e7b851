import { DAY_MS } from '../../../core/time.ts';
import type { Frequency, Rule } from '../../../formats/harness-md/rules.ts';
import type { LastRun } from '../rule-memory.ts';

/** 1 January 1970 was a Thursday. */
const DAYS_SINCE_MONDAY = 3;

/**
 * A rule is due once in each calendar period, in UTC. Counting days instead would skip a week whenever cron starts a
 * minute earlier than it did the last time.
 */
export function isDue(frequency: Frequency, lastRun: string | undefined, now: Date): boolean {
  if (frequency === 'manual') return false;
  // A record from the future was made by a wrong clock, and would silence the rule until then.
  if (lastRun === undefined || Date.parse(lastRun) > Date.now() + DAY_MS) return true;
  return periodOf(frequency, now) > periodOf(frequency, new Date(lastRun));
}

function periodOf(frequency: Exclude<Frequency, 'manual'>, time: Date): number {
  const day = Math.floor(time.getTime() / DAY_MS);
  const week = Math.floor((day + DAYS_SINCE_MONDAY) / 7);
  const month = time.getUTCFullYear() * 12 + time.getUTCMonth();
  return {
    daily: day,
    weekly: week,
    fortnightly: Math.floor(week / 2),
    monthly: month,
    quarterly: Math.floor(month / 3),
  }[frequency];
}

/** A run that failed, or that lacked the agent which is here now, has not done the period's work. */
export function isRuleDue(
  rule: Pick<Rule, 'isEnabled' | 'frequency' | 'enforcement'>,
  last: LastRun | undefined,
  now: Date,
  hasAgent: boolean,
): boolean {
  const time =
    last?.status === 'failed' ? undefined : hasAgent && rule.enforcement === 'agent' ? last?.agentTime : last?.time;
  return rule.isEnabled && isDue(rule.frequency, time, now);
}
