import { textAt } from '../../../formats/data.ts';
import type { BoardEntry, Decision } from '../format/records.ts';
import { decisionsOf } from './decisions.ts';
import type { Draft } from './draft.ts';

export interface Candidate {
  id: string;
  kind: 'decision' | 'blackboard';
  summary: string;
  scope: string;
  branch?: string;
  commit_sha?: string;
  recorded_at?: string;
}

/** What a review can propose for the archive: the active decisions, and then all entries. */
export async function candidatesIn(draft: Draft): Promise<{ candidate: Candidate; record: Decision | BoardEntry }[]> {
  const describe = (
    kind: Candidate['kind'],
    record: Decision | BoardEntry,
  ): { candidate: Candidate; record: Decision | BoardEntry } => {
    const { id, summary, scope } = record;
    const [branch, commit_sha, recorded_at] = ['branch', 'commit_sha', 'recorded_at'].map(
      (key) => textAt(record, 'provenance', key) || undefined,
    );
    return { record, candidate: { id, kind, summary, scope, branch, commit_sha, recorded_at } };
  };
  return [
    ...(await decisionsOf(draft)).flatMap(({ value }) =>
      value.status === 'active' ? describe('decision', value) : [],
    ),
    ...(await draft.entries()).rows.map(({ value }) => describe('blackboard', value)),
  ];
}
