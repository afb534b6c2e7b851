import { stopIfCancelled } from '../cancel.ts';
import { Refusal, UserError } from '../errors.ts';
import type { Journal } from '../journal/journal.ts';
import { Originals } from '../journal/originals.ts';
import { isUnfinished, type Run, type RunLabel } from '../journal/run.ts';
import { namesIfAny } from '../stats.ts';
import { statsOf } from './disk.ts';
import { hashLargeFiles } from './file-hash.ts';
import { Busy, type Guard, ownersLocks, withLocks } from './locks.ts';
import { listedPaths, reasonOf } from './refusals.ts';
import { type Recovery, rollBack } from './rollback.ts';
import { holdingSignals } from './signals.ts';
import { stage } from './staging.ts';
import { assertAllUnchanged } from './standing.ts';
import { effectOf, filesOf, type Work } from './step.ts';
import { checkTwins, twinFinder } from './twins.ts';
import { Writer } from './write.ts';
import type { WriteScope } from './write-scope.ts';

interface Transaction {
  journal: Journal;
  writeScope: WriteScope;
  label: RunLabel;
  work: Work;
  /** The runs on record when the work was computed. */
  known: Run[];
  /** Throws if the work is out of date in a way that its own files do not show. */
  verify?(): Promise<void>;
  /** Stops the run if it comes before the first write. */
  signal?: AbortSignal | undefined;
}

/**
 * All or nothing. The record comes before the first staged file, so a crash leaves nothing that cannot be found, and
 * the originals are durable before the record says `applying`. Saving it as `applied` is the commit.
 */
export async function transact(transaction: Transaction): Promise<Run> {
  const { journal, writeScope, work } = transaction;
  checkTwins(work.steps, twinFinder(namesIfAny));
  journal.state.prepare();
  return withLocks(writeScope.lockFolders, (guard) =>
    holdingSignals(
      (assertWanted) => underLock(transaction, guard, assertWanted),
      ({ id, partOf, command }) => `Run ${partOf ?? id} (${command}) had been applied by then.`,
    ),
  );
}

async function underLock(transaction: Transaction, guard: Guard, assertWanted: () => void): Promise<Run> {
  const { journal, writeScope, label, work, verify } = transaction;
  const assertCurrent = async (): Promise<void> => {
    await verify?.();
    await assertAllUnchanged(work.steps);
  };
  const onward: Guard = () => guard().then(assertWanted);
  if (wasOvertaken(transaction)) await assertCurrent();
  let run = journal.begin(label, writeScope.roots, effectOf(work), filesOf(work));
  let touched = new Set<string>();
  try {
    const writer = await prepare(journal, run, work).catch(async (error: unknown) => {
      // A file that someone has just taken away is no fault of the disk.
      await assertCurrent();
      throw error;
    });
    touched = writer.touched;
    await withLocks(
      ownersLocks(writeScope, work.locks),
      async (ownersGuard) => {
        await assertCurrent();
        await stopIfCancelled(transaction.signal);
        await onward();
        journal.save({ ...run, status: 'applying' });
        run = { ...run, status: 'applying' };
        await writer.writeFiles(() => onward().then(ownersGuard), label.partOf !== undefined);
      },
      assertWanted,
    );
    await writer.finishFolders(guard);
    await guard();
    journal.save({ ...run, status: 'applied' });
    return { ...run, status: 'applied' };
  } catch (error) {
    const effect = effectOf(work);
    const recovery = await rollBack({ journal, writeScope, run, effect, touched }, guard).catch(() => undefined);
    // The process that took the lock over has already recovered this run, so the message of `failure` would be untrue.
    await guard();
    if (recovery?.status === 'finished') return { ...run, status: 'applied' };
    throw failure(error, run, recovery);
  }
}

/**
 * Whether another run has started since this one was planned. Throws where the files cannot show whether that matters:
 * the other run may have appended these same lines to a log, or undone the run that this undo is for.
 */
function wasOvertaken({ journal, writeScope: { project }, label, work, known }: Transaction): boolean {
  const settled = new Set(known.filter((run) => !isUnfinished(run)).map(({ id }) => id));
  const others = journal.ownRuns(project).filter(({ id }) => !settled.has(id));
  const other = others.find(isUnfinished) ?? others[0];
  if (other && (isUnfinished(other) || label.undoes !== undefined || hasAnyLogChanged(work)))
    throw new Busy(`Run ${other.id} (${other.command}) began in this project while this one was starting`);
  return other !== undefined;
}

function hasAnyLogChanged({ steps, appends }: Work): boolean {
  const differs = (file: string, size: number): boolean => statsOf(file)?.size !== BigInt(size);
  return (
    appends.some(({ file, offset }) => differs(file, offset)) ||
    steps.some(({ file, before, isLog }) => isLog && before?.kind === 'file' && differs(file, before.size))
  );
}

/** The slow part, which is done before other programs are made to wait. */
async function prepare(journal: Journal, run: Run, work: Work): Promise<Writer> {
  const writer = new Writer(work, await stage(run.id, work.steps));
  await new Originals(journal.originalsOf(run)).save(work.steps);
  if (work.locks.length > 0) await hashLargeFiles(work.steps);
  return writer;
}

function failure(cause: unknown, run: Run, recovery: Recovery | undefined): UserError {
  const reason = reasonOf(cause);
  if (!recovery && run.status === 'applying') {
    return new UserError(`${reason}. Run ${run.id} is unfinished, and its originals are safe.`, {
      code: 'run-unfinished',
      hint: 'Mend the cause, then run "harness-gc undo" to recover it.',
      cause,
    });
  }
  if (recovery?.status === 'conflicted' && run.partOf !== undefined) {
    return new UserError(`${reason}. Run ${run.partOf} could not be completed in ${listedPaths(recovery.conflicts)}.`, {
      code: 'run-conflicted',
      hint: 'Another program changed that at the same moment. Look at it, then run the command again.',
      cause,
    });
  }
  if (recovery?.status === 'conflicted') {
    return new UserError(
      `${reason}. All is as it was, except ${listedPaths(recovery.conflicts)}, changed by others too.`,
      {
        code: 'run-conflicted',
        hint: `Get the originals with: harness-gc undo ${run.id} --to DIR`,
        cause,
      },
    );
  }
  const message = `${reason}. No files were modified.`;
  if (cause instanceof Refusal && cause.message === message) return cause;
  if (cause instanceof UserError) return new Refusal(message, { code: cause.code, hint: cause.hint, cause });
  const hint = 'Check the free space and the permissions, then run the command again.';
  return new UserError(message, { code: 'write-failed', hint, cause });
}
