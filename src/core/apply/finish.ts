// Others may have built on a line of evidence the moment that it was written, so it is never taken back. An
// interrupted plan that got that far is finished instead.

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

/** Does what the plan had yet to do, wherever nobody else has been since. Returns the paths that still lack its work. */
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
    // A file such as a chain's anchor is for others to write again. A log that they have replaced lacks our lines.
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
