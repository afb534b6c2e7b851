import { groupBy, unique } from '../../../../core/collections.ts';
import { stringsOf } from '../../../../formats/data.ts';
import type { Row } from '../../format/collections.ts';
import type { BoardEntry } from '../../format/records.ts';
import type { Draft } from '../draft.ts';
import { namedIn } from '../pass.ts';

/** These are about the project. Any other entry, such as a need or an offer, is about the agent that posted it. */
const IMPERSONAL = ['finding', 'warning', 'constraint', 'decision', 'artifact'];

export interface Duplicates {
  removed: Row<BoardEntry>[];
  /** Entries of one type, summary and scope that differ in something else. They all stay. */
  near: Row<BoardEntry>[][];
}

export async function deduplicate(draft: Draft): Promise<Duplicates> {
  const duplicates = await duplicatesIn(draft);
  await dismiss(draft, duplicates.removed);
  return duplicates;
}

export function dismiss(draft: Draft, duplicates: Row<BoardEntry>[]): Promise<void> {
  return draft.archive(duplicates, {
    dismissed_by: 'housekeeping-dedup',
    reason: 'duplicate of a newer same-text entry',
  });
}

/** Of entries that say the very same, the newest stays. One that is resolved or referred to takes no part. */
export async function duplicatesIn(draft: Draft): Promise<Duplicates> {
  const { rows } = await draft.entries();
  const named = namedIn(rows);
  const open = rows.filter(({ value }) => value.status !== 'resolved' && !named.has(value.id));
  const removed: { row: Row<BoardEntry>; time: number }[] = [];
  const near: Row<BoardEntry>[][] = [];
  for (const alike of groupBy(open, ({ value }) => value.summary).values()) {
    if (alike.length === 1) continue;
    const survivors = sameAmong(alike).flatMap((same) => {
      const [newest, ...older] = same
        .map((row) => ({ row, time: Date.parse(row.value.timestamp) || 0 }))
        .sort((a, b) => b.time - a.time);
      for (const one of older) removed.push(one);
      return newest?.row ?? [];
    });
    if (survivors.length === 1) continue;
    for (const group of groupBy(survivors, ({ value }) =>
      JSON.stringify([value.entry_type, subjectOf(value), value.scope]),
    ).values())
      if (group.length > 1) near.push(group);
  }
  const newestFirst = removed.sort((a, b) => b.time - a.time).map(({ row }) => row);
  return { removed: newestFirst, near };
}

function sameAmong(rows: Row<BoardEntry>[]): Row<BoardEntry>[][] {
  const first = rows[0]?.value;
  // Most groups are plain repeats, which is much quicker to see than to build each entry's key.
  const isRepeat = ({ value }: Row<BoardEntry>): boolean =>
    value.detail === first?.detail &&
    value.scope === first?.scope &&
    value.entry_type === first.entry_type &&
    subjectOf(value) === subjectOf(first) &&
    isSameList(value.tags, first.tags) &&
    isSameList(value.relates_to, first.relates_to);
  if (rows.every(isRepeat)) return [rows];
  const setOf = (list: unknown): string[] => unique(stringsOf(list)).sort();
  return [
    ...groupBy(rows, ({ value }) =>
      JSON.stringify([
        value.entry_type,
        subjectOf(value),
        value.scope,
        value.detail ?? '',
        setOf(value.tags),
        setOf(value.relates_to),
      ]),
    ).values(),
  ];
}

function subjectOf({ entry_type, agent_id }: BoardEntry): unknown {
  return IMPERSONAL.includes(entry_type) ? undefined : agent_id;
}

function isSameList(a: unknown, b: unknown): boolean {
  return (
    a === b || (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => item === b[at]))
  );
}
