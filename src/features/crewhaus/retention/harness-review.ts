import type { Files } from '../../../core/check.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { type Snapshot, streamOf } from '../../../core/snapshot/snapshot.ts';
import { eachLine } from '../../../core/text/log-lines.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { DAY_MS } from '../../../core/time.ts';
import { inState } from '../format/layout.ts';
import { loadRetention, type RetentionPolicy, USUAL_DAYS } from '../format/retention-file.ts';
import { inventoryOf, type Skipped } from '../format/sessions.ts';
import { type Judged, judge } from './verdict.ts';

const MOST_SESSION_BYTES = 1024 * 1024;

export interface HarnessReview {
  harness: string;
  policy: RetentionPolicy;
  judged: Judged[];
  skipped: Skipped[];
}

export async function reviewHarness(
  files: Files,
  harness: string,
  now: number,
  before?: number,
): Promise<HarnessReview> {
  const policy = await loadRetention(files, harness, now);
  const { sessions, auditDays, skipped } = inventoryOf(files.snapshot, harness);
  const terms = { ...policy, pins: new Set(policy.pins), now, before };
  const days = auditDays.map(({ day }): Judged => {
    const lead = isPast(day, policy, now) ? 'past the limit, but no' : 'no';
    return { id: `audit:${day}`, fate: 'keptAuditChain', reason: `${lead} record can leave the chain` };
  });
  return {
    harness,
    policy,
    skipped,
    judged: [...sessions.map((session) => judge('session', session, terms)), ...days],
  };
}

/** What a sweep cannot mend, and the person should know. */
export async function caveatsOf(snapshot: Snapshot, review: HarnessReview, now: number): Promise<string[]> {
  const { harness, policy, judged } = review;
  const { pins, windows, maxAgeDays, warnings } = policy;
  const going = judged.flatMap(({ fate, session }) => (fate === 'deleted' && session ? session.id : []));
  const oldDays = judged.filter(({ id }) => id.startsWith('audit:') && isPast(id.slice(6), policy, now));
  const summaries = going.map((id) => inState(harness, `sessions-index/${id}.json`)).filter((it) => snapshot.entry(it));
  const [approvals, restored] = [await approvedIn(snapshot, harness, going), await restoredIn(snapshot, review, now)];
  const isStricter = pins.length > 0 || windows.length > 0 || maxAgeDays > USUAL_DAYS;
  return [
    ...warnings,
    isStricter &&
      `A CrewHaus chat run deletes every session after ${USUAL_DAYS} days, whatever this policy says, pinned ones too. Export what must stay.`,
    restored.length > 0 &&
      `${listed(restored)}: "updatedAt" is past the limit, but the files are newer, as after a clone or a restore. The files' times decide.`,
    summaries.length > 0 && `Summaries outlive their sessions, and quote them: ${listed(summaries)}.`,
    approvals.length > 0 &&
      `${inState(harness, 'sessions/approvals.jsonl')} keeps the tool input of ${listed(approvals)}.`,
    oldDays.length > 0 &&
      `${amount(oldDays.length, 'day')} of the audit log ${oldDays.length === 1 ? 'is' : 'are'} past the limit. To cut any would break the chain.`,
  ].filter((note) => typeof note === 'string');
}

function isPast(day: string, { maxAgeDays }: RetentionPolicy, now: number): boolean {
  return Date.parse(day) + DAY_MS - 1 + maxAgeDays * DAY_MS <= now;
}

async function approvedIn(snapshot: Snapshot, harness: string, ids: string[]): Promise<string[]> {
  const log = locate(snapshot, inState(harness, 'sessions/approvals.jsonl'));
  if (log?.kind !== 'file' || ids.length === 0) return [];
  const named = new Set<string | undefined>();
  eachLine(log.path, await streamOf(snapshot, log.path), ({ buffer, from, to }) =>
    named.add(/"sessionId": *"(\w+)"/.exec(buffer.toString('latin1', from, to))?.[1]),
  );
  return ids.filter((id) => named.has(id));
}

async function restoredIn(snapshot: Snapshot, { judged, policy }: HarnessReview, now: number): Promise<string[]> {
  const isOld = (time: number): boolean => time + policy.maxAgeDays * DAY_MS <= now;
  const restored: string[] = [];
  for (const { fate, session } of judged) {
    const [file] = session?.paths ?? [];
    if (fate !== 'keptWithinRetention' || !session || file === undefined || isOld(snapshot.timeOf?.(file) ?? now))
      continue;
    const bytes = await snapshot.read(file, MOST_SESSION_BYTES).catch(() => new Uint8Array());
    if (isOld(Date.parse(/"updatedAt": *"(\d{4}-[^"]*)"/.exec(Buffer.from(bytes).toString())?.[1] ?? '')))
      restored.push(session.id);
  }
  return restored;
}
