import { UserError } from '../errors.ts';
import type { Journal } from '../journal/journal.ts';
import { isUnfinished, projectOf, type Run } from '../journal/run.ts';
import { statsOf } from './disk.ts';
import { withLocks } from './locks.ts';
import { effectIn, rootsToday, rootsWritten } from './reachable.ts';
import { listedPaths, reasonOf } from './refusals.ts';
import { type Recovery, rollBack } from './rollback.ts';
import { holdingSignals } from './signals.ts';
import { WriteScope } from './write-scope.ts';

/**
 * The first thing that a writing command does: waits for a live run, rolls back dead ones, and expires old ones.
 * `moved` is a run that was made while the project was somewhere else.
 */
export async function recover(journal: Journal, writeScope: WriteScope, moved?: Run): Promise<Recovery[]> {
  journal.state.assertKnownFormat();
  const { project } = writeScope;
  const unfinished = (): Run[] => {
    const own = journal.ownRuns(project);
    const isElsewhere = moved && !own.some(({ id }) => id === moved.id);
    const named = isElsewhere ? journal.runs(projectOf(moved)).filter(({ id }) => id === moved.id) : [];
    return [...own, ...named].filter(isUnfinished);
  };
  if (writeScope.lockFolders.some(statsOf)) await withLocks(writeScope.lockFolders, async () => undefined);
  const recoveries: Recovery[] = [];
  for (const seen of unfinished()) {
    const roots = rootsToday(seen, project);
    const its = new WriteScope(roots.present, journal.state.folder);
    await withLocks(its.lockFolders, async (guard) => {
      // Only the lock shows that the run is dead, and it may have finished while we waited.
      const run = unfinished().find(({ id }) => id === seen.id);
      if (!run) return;
      const whole = journal.effectOf(run);
      const [effect, gone] = [effectIn(roots.present, whole), Object.values(rootsWritten(roots.gone, whole))];
      const close = (): Promise<Recovery> =>
        rollBack({ journal, writeScope: its, run, effect, gone }, guard).catch(rethrowFor(run));
      recoveries.push(await holdingSignals(close, describeRecovery));
    });
  }
  try {
    journal.expire(project);
  } catch {
    // What cannot be erased now is tried again next time, and is no reason to stop this command.
  }
  return recoveries;
}

export function describeRecovery({ runId, command, status, restored, conflicts, gone = [] }: Recovery): string {
  const run = `Run ${runId} (${command}) was interrupted`;
  if (status === 'finished') return `${run}, and what it had begun to record is now complete.`;
  const putBack = restored.length > 0 ? `${run}, so ${listedPaths(restored)} went back to how it was.` : `${run}.`;
  if (status === 'rolled-back') return restored.length > 0 ? putBack : `${run}, and left no changes.`;
  const changed = conflicts.filter((path) => !gone.includes(path));
  return [
    putBack,
    ...gone.map((folder) => `${folder} is no longer there, so what the run wrote in it was not put right.`),
    ...(changed.length > 0 ? [`Changed since, and left alone: ${listedPaths(changed)}.`] : []),
    `For the originals: harness-gc undo ${runId} --to DIR`,
  ].join(' ');
}

/** A recovery must be told even when the command that made it then fails. */
export async function reporting<Result>(recoveries: Recovery[], work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Error) error.message = [...recoveries.map(describeRecovery), error.message].join(' ');
    throw error;
  }
}

function rethrowFor({ id, command }: Run): (cause: unknown) => never {
  return (cause) => {
    throw new UserError(`Run ${id} (${command}) was interrupted, and cannot be rolled back yet: ${reasonOf(cause)}.`, {
      code: 'run-unfinished',
      hint: `Its originals are safe. Mend the cause and try again, or get them with: harness-gc undo ${id} --to DIR`,
      cause,
    });
  };
}
