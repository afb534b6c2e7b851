import { unique } from '../../../../core/collections.ts';
import { type Operation, PROJECT } from '../../../../core/plan/plan.ts';
import { readText } from '../../../../core/text/text-file.ts';
import { parseData, stringsOf, textAt, valueAt } from '../../../../formats/data.ts';
import { attempt } from '../../format/collections.ts';
import { type Candidate, candidatesIn } from '../candidates.ts';
import type { Draft } from '../draft.ts';
import type { Surroundings } from '../pass.ts';

export interface MergeSweep {
  initial_record: boolean;
  enumerated: boolean;
  current_branches: string[];
  deleted_branches: string[];
  since: string | null;
  candidates: Candidate[];
  /** The plan writes the list of branches. */
  snapshot_changed: boolean;
}

export const NO_SWEEP: MergeSweep = {
  initial_record: false,
  enumerated: false,
  current_branches: [],
  deleted_branches: [],
  since: null,
  candidates: [],
  snapshot_changed: false,
};

/** Records that were made on branches which have gone since the last sweep. */
export async function sweepBranches(draft: Draft, around: Surroundings): Promise<MergeSweep> {
  const { files, folder, isInReach } = draft.store;
  const branches = await around.branches();
  if (!branches || !isInReach) return NO_SWEEP;
  const {
    path,
    value: file,
    failure,
  } = await attempt(files, `${folder}/.last-known-branches.json`, (real) =>
    readText(files.snapshot, real, files.policy.limits.maxFileBytes),
  );
  if (failure) throw failure;
  const last = file && (await parseData(file).catch(() => undefined));
  const since = Array.isArray(valueAt(last, 'branches')) ? textAt(last, 'recorded_at') || null : null;
  const known = since === null ? [] : stringsOf(valueAt(last, 'branches')).sort();
  const present = new Set([...branches.local, ...branches.remote]);
  const deleted = new Set(known.filter((name) => !present.has(name)));
  const candidates =
    deleted.size > 0
      ? (await candidatesIn(draft)).flatMap(({ candidate }) => (deleted.has(candidate.branch ?? '') ? candidate : []))
      : [];

  // A branch that only a remote still has stays on the list, so that its end is noticed.
  const watched = unique([...branches.local, ...known.filter((name) => present.has(name))]).sort();
  const isChanged = since === null || watched.join('\n') !== known.join('\n');
  if (isChanged) {
    const text = JSON.stringify({ recorded_at: draft.now.toISOString(), branches: watched }, null, 2);
    const operation: Operation = file?.replace({ start: 0, end: file.text.length }, text) ?? {
      op: 'create',
      root: PROJECT,
      path,
      content: Buffer.from(text),
    };
    draft.others.push({ operations: [operation], premises: [] });
  }
  return {
    initial_record: since === null,
    enumerated: true,
    current_branches: branches.local.toSorted(),
    deleted_branches: [...deleted],
    since,
    candidates,
    snapshot_changed: isChanged,
  };
}
