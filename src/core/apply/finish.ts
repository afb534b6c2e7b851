// Others may have built on a line of evidence the moment that it was written, so it is never taken back. An
// interrupted plan that got that far is finished instead.

import type { Effect } from '../journal/change.ts';
import type { Run } from '../journal/run.ts';
import { statsOf } from './disk.ts';
import type { Guard } from './locks.ts';
import { withdrawal } from './logs.ts';
import { type Staged, stagedFor } from './staging.ts';
import { standingOf } from './standing.ts';
import type { Territory } from './territory.ts';
import { Writer } from './write.ts';

export async function hasLogged(territory: Territory, { changes, appends }: Effect): Promise<boolean> {
  for (const append of appends) {
    const file = territory.fileOf(append);
    const found = await withdrawal(file, Number(statsOf(file)?.size ?? 0), append);
    const lines = Buffer.from(append.content, 'base64');
    if (found && lines.equals(found.expected.subarray(-lines.length))) return true;
  }
  for (const change of changes.filter(({ isLog }) => isLog))
    if ((await standingOf(territory.fileOf(change), change)) === 'after') return true;
  return false;
}

/** Puts in place what was staged, wherever nobody else has been since. */
export async function finish(territory: Territory, run: Run, { changes }: Effect, guard: Guard): Promise<void> {
  const staged: Staged = new Map();
  const steps = changes.map((change) => ({ ...change, file: territory.fileOf(change) }));
  const open = [];
  for (const step of steps) {
    if ((await standingOf(step.file, step)) !== 'before') continue;
    const file = stagedFor(run.id, step);
    if (file !== undefined) staged.set(step, file);
    if (file !== undefined || step.after?.kind === 'folder') open.push(step);
  }
  const writer = new Writer({ steps: open, appends: [], locks: [] }, staged);
  await writer.writeFiles(guard);
  await writer.finishFolders(guard);
}
