// Another program may build on an audit record as soon as it is written, so a record is never taken back. An
// interrupted plan that has written one is finished instead of rolled back.

import type { Effect } from '../journal/change.ts';
import type { Run } from '../journal/run.ts';
import { statsOf } from './disk.ts';
import type { Guard } from './locks.ts';
import { completeAppend, restOf } from './logs.ts';
import { type Staged, stagedFor } from './staging.ts';
import { isDirect, standingOf } from './standing.ts';
import { type Step, shown } from './step.ts';
import { Writer } from './write.ts';
import type { WriteScope } from './write-scope.ts';

export async function hasLogged(writeScope: WriteScope, { changes, appends }: Effect): Promise<boolean> {
  for (const append of appends) if ((await restOf(writeScope.fileOf(append), append))?.length === 0) return true;
  for (const change of changes.filter(({ isLog }) => isLog))
    if ((await standingOf(writeScope.fileOf(change), change)) === 'after') return true;
  return false;
}

/** Carries out the rest of the plan, on each path that nobody else has changed since. Returns the paths left undone. */
export async function finish(writeScope: WriteScope, run: Run, effect: Effect, guard: Guard): Promise<string[]> {
  const lacking: string[] = [];
  for (const append of effect.appends) {
    await guard();
    const file = writeScope.fileOf(append);
    const stats = isDirect(file) ? statsOf(file) : undefined;
    if (stats?.isFile() && stats.size >= append.offset) await completeAppend({ ...append, file });
    else lacking.push(shown(append));
  }
  const staged: Staged = new Map();
  const open: Step[] = [];
  for (const change of effect.changes) {
    const step = { ...change, file: writeScope.fileOf(change), onlyIfEmpty: true };
    const standing = await standingOf(step.file, step);
    // Other programs may rewrite a file such as an audit chain's anchor. If they have replaced a log, it lacks our
    // lines.
    if (standing === 'other' && step.isLog) lacking.push(shown(step));
    if (standing !== 'before') continue;
    const file = stagedFor(run.id, step);
    if (file !== undefined) staged.set(step, file);
    if (file !== undefined || !step.after || step.after.kind === 'folder') open.push(step);
    else lacking.push(shown(step));
  }
  const writer = new Writer({ steps: open, appends: [], locks: [] }, staged);
  await writer.writeFiles(guard);
  await writer.finishFolders(guard);
  return lacking.sort();
}
