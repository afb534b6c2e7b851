import { Refusal, UserError } from '../errors.ts';
import type { Journal } from '../journal/journal.ts';
import { Originals } from '../journal/originals.ts';
import { isUnfinished, projectOf, type Run, type RunLabel } from '../journal/run.ts';
import { hashLargeFiles } from './file-hash.ts';
import { Busy, ownersLocks, withLocks } from './locks.ts';
import { listedPaths, reasonOf } from './refusals.ts';
import { type Recovery, rollBack } from './rollback.ts';
import { stage } from './staging.ts';
import { assertUnchanged, checkTwins } from './standing.ts';
import { effectOf, filesOf, type Work } from './step.ts';
import type { Territory } from './territory.ts';
import { Writer } from './write.ts';

interface Transaction {
  journal: Journal;
  territory: Territory;
  label: RunLabel;
  work: Work;
  /** The runs on record when the work was computed. */
  known: Run[];
  /** Throws if the work is out of date in a way that its own files do not show. */
  verify?(work: Work): Promise<void>;
  /** For work that another run has overtaken. Without it, such work is refused. */
  recompute?(): Promise<Work>;
}

/**
 * All or nothing. The record comes before the first staged file, so a crash leaves nothing that cannot be found, and
 * the originals are durable before the record says `applying`. Saving it as `applied` is the commit.
 */
export async function transact(transaction: Transaction): Promise<Run> {
  const { journal, territory, label, verify } = transaction;
  checkTwins(transaction.work.steps);
  journal.state.prepare();
  return withLocks(territory.lockFolders, async (guard) => {
    const work = await workInTurn(transaction);
    const effect = effectOf(work);
    const assertCurrent = async (): Promise<void> => {
      await verify?.(work);
      for (const step of work.steps) await assertUnchanged(step);
    };
    let run = journal.begin(label, territory.roots, effect, filesOf(work));
    let touched = new Set<string>();
    try {
      const writer = await prepare(journal, run, work).catch(async (error: unknown) => {
        // A file that someone has just taken away is no fault of the disk.
        await assertCurrent();
        throw error;
      });
      touched = writer.touched;
      await withLocks(ownersLocks(territory, work.locks), async (ownersGuard) => {
        await assertCurrent();
        await guard();
        journal.save({ ...run, status: 'applying' });
        run = { ...run, status: 'applying' };
        await writer.writeFiles(() => guard().then(ownersGuard), label.partOf !== undefined);
      });
      await writer.finishFolders(guard);
      await guard();
      journal.save({ ...run, status: 'applied' });
      return { ...run, status: 'applied' };
    } catch (error) {
      const recovery = await rollBack({ journal, territory, run, effect, touched }, guard).catch(() => undefined);
      // Whoever took the lock over has dealt with this run, so what `failure` says would be untrue.
      await guard();
      if (recovery?.status === 'finished') return { ...run, status: 'applied' };
      throw failure(error, run, recovery);
    }
  });
}

/** Called under the lock. Work that was computed before or during another run may have seen that run's files half done. */
async function workInTurn({ journal, territory: { project }, work, known, recompute }: Transaction): Promise<Work> {
  const settled = new Set(known.filter((run) => !isUnfinished(run)).map(({ id }) => id));
  const others = journal.runs(project).filter((run) => projectOf(run) === project && !settled.has(run.id));
  const other = others.find(isUnfinished) ?? others[0];
  if (!other) return work;
  if (!recompute || isUnfinished(other))
    throw new Busy(`Run ${other.id} (${other.command}) began in this project while this one was starting`);
  const fresh = await recompute();
  checkTwins(fresh.steps);
  return fresh;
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
      hint: 'Mend the cause, then run "harness-gc undo" to put the files back.',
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
