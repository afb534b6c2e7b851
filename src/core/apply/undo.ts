import { Refusal } from '../errors.ts';
import type { Journal } from '../journal/journal.ts';
import { Originals } from '../journal/originals.ts';
import type { Run } from '../journal/run.ts';
import { listedPaths } from './refusals.ts';
import { reverse } from './reverse.ts';
import { filesOf, isFolderChange, shown } from './step.ts';
import { transact } from './transaction.ts';
import type { WriteScope } from './write-scope.ts';

export interface Undoing {
  files: string[];
  /**
   * Returns the id of the undo. It is a run too, so a crash in it is rolled back like any other. There is none if the
   * files are already as they were: they may only be stashed or on another branch, so the run still stands.
   */
  apply(signal?: AbortSignal): Promise<string | undefined>;
}

interface UndoSettings {
  branch: string | undefined;
  /** Whether a folder that the run made stays, even when empty. */
  keepsFolder(path: string): boolean;
}

/** What takes a run back whole. Only reads, and throws if that cannot be done. */
export async function undoingOf(
  journal: Journal,
  writeScope: WriteScope,
  run: Run,
  { branch, keepsFolder }: UndoSettings,
): Promise<Undoing> {
  const known = journal.runs(writeScope.project);
  const effect = journal.effectOf(run);
  const originals = new Originals(journal.originalsOf(run));
  const { steps, conflicts, damaged } = await reverse(writeScope, effect, originals, 'undo');
  const extract = `harness-gc undo ${run.id} --to DIR`;
  if (conflicts.length > 0) {
    throw new Refusal(`${listedPaths(conflicts)} changed after run ${run.id}. No files were modified.`, {
      code: 'undo-conflict',
      hint: `Undo never overwrites later work. To get the originals and merge by hand: ${extract}`,
    });
  }
  if (damaged.length > 0) {
    throw new Refusal(`The saved original of ${listedPaths(damaged)} is missing or damaged. No files were modified.`, {
      code: 'original-damaged',
      hint: `Restore it from git or a backup. To get the other originals: ${extract}`,
    });
  }
  const wanted = steps.filter((step) => step.after || !isFolderChange(step) || !keepsFolder(shown(step)));
  const work = { steps: wanted, appends: [], locks: effect.locks };
  const label = {
    command: 'undo',
    summary: `Undo ${run.id}: ${run.summary}`,
    branch,
    undoes: run.id,
    attests: run.attests,
  };
  const files = filesOf(work);
  if (run.fileCount > 0 ? files.length === 0 : wanted.length === 0) return { files, apply: async () => undefined };
  return { files, apply: async (signal) => (await transact({ journal, writeScope, label, work, known, signal })).id };
}
