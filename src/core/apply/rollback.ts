import type { Effect } from '../journal/change.ts';
import type { Journal } from '../journal/journal.ts';
import { Originals } from '../journal/originals.ts';
import type { Run } from '../journal/run.ts';
import { finish, hasLogged } from './finish.ts';
import { type Guard, ownersLocks, withLocks } from './locks.ts';
import { reverse } from './reverse.ts';
import { removeStaged, stage } from './staging.ts';
import { filesOf } from './step.ts';
import { Writer } from './write.ts';
import type { WriteScope } from './write-scope.ts';

/** What became of a run that did not finish. */
export interface Recovery {
  runId: string;
  command: string;
  status: 'rolled-back' | 'conflicted' | 'finished';
  /** Files that were put back. */
  restored: string[];
  /** Files that were left as they are. Their originals are kept for good. */
  conflicts: string[];
  /** Folders outside the project that the run wrote in, and that are no longer there. They count as conflicts. */
  gone?: string[];
}

interface Unfinished {
  journal: Journal;
  writeScope: WriteScope;
  run: Run;
  effect: Effect;
  /** The files that the run reached. After a crash, nobody knows. */
  touched?: Set<string>;
  /** Folders whose part of the effect was left out, because they are no longer there. */
  gone?: string[];
}

/** Closes an unfinished run, under the locks of its roots. It can be interrupted and repeated any number of times. */
export async function rollBack(
  { journal, writeScope, run, effect, touched, gone = [] }: Unfinished,
  guard: Guard,
): Promise<Recovery> {
  const outcome = { runId: run.id, command: run.command };
  const files = [...effect.changes, ...effect.appends].map((place) => writeScope.fileOf(place));
  const locks = ownersLocks(writeScope, effect.locks);
  const originals = new Originals(journal.originalsOf(run));
  const asConflicted = async (restored: string[], paths: string[]): Promise<Recovery> => {
    const conflicts = [...gone, ...paths];
    await originals.unshare(journal.effectOf(run).changes);
    journal.save({ ...run, status: 'conflicted', conflicts });
    return { ...outcome, status: 'conflicted', restored, conflicts, ...(gone.length > 0 && { gone }) };
  };
  await guard();
  if (run.partOf !== undefined && run.status === 'applying' && (await hasLogged(writeScope, effect))) {
    const lacking = await withLocks(locks, () => finish(writeScope, run, effect, guard));
    removeStaged(run.id, files);
    if (lacking.length + gone.length > 0) return asConflicted([], lacking);
    journal.save({ ...run, status: 'applied' });
    return { ...outcome, status: 'finished', restored: [], conflicts: [] };
  }
  removeStaged(run.id, files);
  if (run.status === 'staging') {
    // Taking the locks of a dead run is what removes them.
    if (!touched) await withLocks(locks, async () => undefined);
    journal.discard(run);
    return { ...outcome, status: 'rolled-back', restored: [], conflicts: [] };
  }

  const reached = {
    ...effect,
    changes: effect.changes.filter((change) => touched?.has(writeScope.fileOf(change)) ?? true),
    appends: effect.appends.filter((append) => touched?.has(writeScope.fileOf(append)) ?? true),
  };
  const { writer, restored, conflicts } = await withLocks(locks, async (ownersGuard) => {
    const { steps, conflicts, damaged } = await reverse(writeScope, reached, originals, 'rollback');
    const work = { steps, appends: [], locks: [] };
    // A moved file whose saved original is lost may exist only as the new copy. So nothing is touched.
    if (damaged.length > 0) return { restored: [], conflicts: [...conflicts, ...damaged, ...filesOf(work)].sort() };
    const writer = new Writer(work, await stage(run.id, steps));
    await writer.writeFiles(() => guard().then(ownersGuard));
    return { writer, restored: filesOf(work), conflicts };
  });
  await writer?.finishFolders(guard);

  if (conflicts.length + gone.length > 0) return asConflicted(restored, conflicts);
  originals.erase();
  journal.save({ ...run, status: 'rolled-back', conflicts });
  return { ...outcome, status: 'rolled-back', restored, conflicts };
}
