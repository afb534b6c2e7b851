import { memoByName } from '../../../core/memo.ts';
import { amount } from '../../../core/text/phrases.ts';
import { DAY_MS } from '../../../core/time.ts';
import { dayOf } from '../format/layout.ts';
import type { AuditWindow } from '../format/retention-file.ts';
import type { StoredSession } from '../format/sessions.ts';

const HOUR_MS = 3_600_000;

export const FATES = [
  'deleted',
  'keptPinned',
  'keptAuditChain',
  'keptWithinRetention',
  'keptAuditWindow',
  'keptOutsideCutoff',
] as const;
export type Fate = (typeof FATES)[number];

export interface Terms {
  maxAgeDays: number;
  pins: ReadonlySet<string>;
  windows: AuditWindow[];
  now: number;
  /** A purge spares what was written at this time or later. */
  before?: number;
}

export interface Judged {
  /** Such as `session:sess_…` or `audit:2026-03-02`. */
  id: string;
  fate: Fate;
  reason: string;
  session?: StoredSession;
}

/** Sessions of one age share their reason, or 100,000 reasons would take 20 MB. */
const ageOf = memoByName((days: number) => `last written ${amount(days, 'day')} ago`);
const withLimit = memoByName((age) => memoByName((limit: number) => `${age}; the limit is ${limit}`));

/** The one decision behind the commands, the check and the hook. A purge only narrows a sweep. */
export function judge(kind: string, session: StoredSession, { maxAgeDays, pins, windows, now, before }: Terms): Judged {
  const { time } = session;
  const verdict = (fate: Fate, reason: string): Judged => ({ id: `${kind}:${session.id}`, fate, reason, session });
  const age = ageOf(Math.floor((now - time) / DAY_MS));
  const [window] = windows;
  if (before !== undefined && time >= before) return verdict('keptOutsideCutoff', 'written since the cutoff');
  if (window) return verdict('keptAuditWindow', `the audit window ${describeWindow(window)}`);
  if (time > now) return verdict('keptWithinRetention', 'dated in the future');
  if (time + maxAgeDays * DAY_MS > now) return verdict('keptWithinRetention', withLimit(age)(maxAgeDays));
  if (time + HOUR_MS > now) return verdict('keptWithinRetention', 'written within the hour, so it may still be open');
  return pins.has(session.id)
    ? verdict('keptPinned', `pinned; ${age}`)
    : verdict('deleted', withLimit(age)(maxAgeDays));
}

export function describeWindow({ frameworkId, controlId, expiresAt }: AuditWindow): string {
  return `${frameworkId}/${controlId} is open until ${dayOf(expiresAt)}`;
}

export function idsOf(judged: Judged[], wanted: Fate): string[] {
  return judged.flatMap(({ id, fate }) => (fate === wanted ? id : []));
}
