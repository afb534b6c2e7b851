// Archiving records that a review has found stale, and taking that back.

import { groupBy, unique } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import { isSafeId } from '../format/records.ts';
import { decisionsOf } from './decisions.ts';
import type { Draft } from './draft.ts';

const LEAST_LARGE_BATCH = 20;

export interface Archived {
  archived_decisions: string[];
  archived_entries: string[];
  not_found: string[];
  total_archived: number;
  warning?: string;
}

export interface Restored {
  restored: string[];
  assumed_active: string[];
  not_archived: string[];
  not_found: string[];
}

export function invalidInput(message: string, hint: string): UserError {
  return new UserError(`${message} No files were modified.`, { code: 'invalid-input', hint });
}

export function unknownDecision(ids: string[], hint: string, noun = 'decision'): UserError {
  return new UserError(`There is no ${noun} ${ids.join(' or ')}. No files were modified.`, {
    code: 'unknown-decision',
    hint,
  });
}

/** Throws for an id that could name a file elsewhere, and for a store whose records cannot be reached. */
export function assertActionable({ store }: Draft, ids: string[]): void {
  const odd = ids.find((id) => !isSafeId(id));
  if (odd !== undefined) throw invalidInput(`"${odd}" is no id.`, 'An id is not blank, and has no slash and no "..".');
  if (store.isInReach) return;
  throw new UserError(`${store.folder} has no records that can be reached as files. No files were modified.`, {
    code: 'store-out-of-reach',
    hint: "Turn on storage.export_records, or use Twining's own tool.",
  });
}

export async function archiveStale(
  draft: Draft,
  asked: { ids: string[]; reason?: string; reasons?: Record<string, string> },
): Promise<Archived> {
  const { reason, reasons = {} } = asked;
  const ids = unique(asked.ids);
  assertActionable(draft, ids);
  const decisions = new Map((await decisionsOf(draft)).map((one) => [one.value.id, one]));
  const entries = groupBy(
    ids.every((id) => decisions.has(id)) ? [] : (await draft.entries()).rows,
    ({ value }) => value.id,
  );
  const [archived_decisions, archived_entries] = [
    ids.filter((id) => decisions.has(id)),
    ids.filter((id) => !decisions.has(id) && entries.has(id)),
  ];
  const live = [...decisions.values()].filter(({ value }) => ['active', 'provisional'].includes(value.status)).length;

  const changing = archived_decisions
    .flatMap((id) => decisions.get(id) ?? [])
    .filter(({ value, ownStatus }) => value.status !== 'archived' || ownStatus !== 'archived');
  for (const { ownStatus, change } of changing)
    change({ status: 'archived', ...(ownStatus !== 'archived' && { archived_from: ownStatus }) });
  const dismissal = { dismissed_by: 'archive_stale', reason: reason ?? 'archived as stale via twining_archive_stale' };
  await draft.archive(
    archived_entries.flatMap((id) => entries.get(id) ?? []),
    dismissal,
  );

  const all = [...archived_decisions, ...archived_entries];
  const explained = all.filter((id) => Object.hasOwn(reasons, id)).map((id) => `  ${id}: ${reasons[id]}`);
  const detail = [
    ...(reason ? [`Reason: ${reason}`] : []),
    ...(archived_decisions.length > 0 ? [`Decisions: ${archived_decisions.join(', ')}`] : []),
    ...(archived_entries.length > 0 ? [`Blackboard entries: ${archived_entries.join(', ')}`] : []),
    ...(explained.length > 0 ? ['Per-item reasons:', ...explained] : []),
  ].join('\n');
  if (changing.length + archived_entries.length > 0)
    await draft.post({
      summary: `Archived ${all.length} stale items via housekeeping`,
      detail,
      tags: ['housekeeping', 'stale-archive'],
    });
  const isLarge = ids.length > Math.max(LEAST_LARGE_BATCH, Math.ceil(live * 0.05));
  return {
    ...{
      archived_decisions,
      archived_entries,
      not_found: ids.filter((id) => !decisions.has(id) && !entries.has(id)),
      total_archived: all.length,
    },
    warning: isLarge
      ? `${ids.length} ids are many for a store of ${live} live decisions. Read a few before you trust the review.`
      : undefined,
  };
}

export async function unarchive(draft: Draft, { ids, reason }: { ids: string[]; reason?: string }): Promise<Restored> {
  assertActionable(draft, ids);
  const decisions = new Map((await decisionsOf(draft)).map((one) => [one.value.id, one]));
  const result: Restored = { restored: [], assumed_active: [], not_archived: [], not_found: [] };
  for (const id of unique(ids)) {
    const decision = decisions.get(id);
    result[!decision ? 'not_found' : decision.value.status === 'archived' ? 'restored' : 'not_archived'].push(id);
    if (decision?.value.status !== 'archived') continue;
    const former = decision.ownStatus === 'archived' ? decision.value.archived_from : decision.ownStatus;
    const isKnown = typeof former === 'string' && former !== '' && former !== 'archived';
    if (!isKnown) result.assumed_active.push(id);
    decision.change({ status: isKnown ? former : 'active', archived_from: undefined });
  }
  const { restored, assumed_active: assumed } = result;
  const detail = [
    ...(reason ? [`Reason: ${reason}`] : []),
    `Decisions: ${restored.join(', ')}`,
    ...(assumed.length > 0 ? [`Their earlier status is unknown, so these are now active: ${assumed.join(', ')}`] : []),
  ];
  if (restored.length > 0) {
    await draft.post({
      entry_type: assumed.length > 0 ? 'warning' : 'finding',
      summary: `Restored ${restored.length} archived decision(s)`,
      detail: detail.join('\n'),
      tags: ['housekeeping', 'unarchive'],
    });
  }
  return result;
}
