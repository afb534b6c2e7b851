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
  verify?(): Promise<void>;
}

/**
 * All or nothing. The record comes before the first staged file, so a crash leaves nothing that cannot be found, and
 * the originals are durable before the record says `applying`. Saving it as `applied` is the commit.
 */
export async function transact({ journal, territory, label, work, known, verify }: Transaction): Promise<Run> {
  checkTwins(work.steps);
  const effect = effectOf(work);
  journal.state.prepare();
  return withLocks(territory.lockFolders, async (guard) => {
    assertNoRunSince(known, journal.runs(territory.project), territory.project);
    let run = journal.begin(label, territory.roots, effect, filesOf(work));
    let touched = new Set<string>();
    try {
      // The slow part is done before other programs are made to wait.
      const writer = new Writer(work, await stage(run.id, work.steps));
      await new Originals(journal.originalsOf(run)).save(work.steps);
      if (work.locks.length > 0) await hashLargeFiles(work.steps);
      touched = writer.touched;
      await withLocks(ownersLocks(territory, work.locks), async (ownersGuard) => {
        await verify?.();
        for (const step of work.steps) await assertUnchanged(step);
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

function assertNoRunSince(known: Run[], now: Run[], project: string): void {
  const ids = new Set(known.map(({ id }) => id));
  const other = now.find((run) => projectOf(run) === project && (isUnfinished(run) || !ids.has(run.id)));
  if (other) throw new Busy(`Run ${other.id} (${other.command}) began in this project while this one was starting`);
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
