import { resolve } from 'node:path';
import { describeRecovery, recover, reporting } from '../core/apply/recover.ts';
import type { Recovery } from '../core/apply/rollback.ts';
import { Territory } from '../core/apply/territory.ts';
import { type Undoing, undoingOf } from '../core/apply/undo.ts';
import { Refusal } from '../core/errors.ts';
import { assertHasOriginals, assertSameBranch, assertUndoable, lastRun, namedRun } from '../core/journal/choose-run.ts';
import { extractOriginals } from '../core/journal/extract.ts';
import { isByPerson, type Run } from '../core/journal/run.ts';
import { PROJECT } from '../core/plan/plan.ts';
import { currentBranch } from '../system/git/repository.ts';
import { type JournalOptions, openJournal } from './project-journal.ts';
import { isKindFolder, restartNotes } from './store-records.ts';

export interface UndoOptions extends JournalOptions {
  /** By default, the last run that still stands. */
  runId?: string;
  /** Extracts the originals into this folder, and leaves the project as it is. */
  to?: string;
  /** Only a run that stayed in this project may be taken back. */
  isConfined?: boolean;
}

export interface UndoResult {
  /** The undo's own run. There is none after an extraction, or when a recovery was all that there was to do. */
  runId?: string;
  /** The run that was taken back, or whose originals were extracted. */
  target?: { id: string; summary: string };
  extractedTo?: string;
  files: string[];
  recovered: Recovery[];
  /** Sentences that the user should see, those recoveries among them. */
  notes: string[];
}

export async function undoRun(options: UndoOptions): Promise<UndoResult> {
  if (options.to !== undefined) return extract(options, resolve(options.to));
  const { runId } = options;
  const { journal, territory } = openJournal(options);
  const { project } = territory;
  const earlier = journal.runs(project);
  const named = runId === undefined ? undefined : namedRun(earlier, runId, project);
  if (named && options.isConfined) assertWithin(named, project);
  const recovered = await recover(journal, territory, named);
  const told = { recovered, notes: recovered.map(describeRecovery) };
  // If the run that the user means is the one that crashed, going on would also take back the run before it.
  const meant = earlier.filter((run) => (named ? run === named : isByPerson(run)));
  if (recovered.some((recovery) => meant.some(({ id }) => id === recovery.runId))) return { ...told, files: [] };

  return reporting(recovered, async () => {
    const { apply, attests, ...planned } = await planUndo(options);
    const notes = [...told.notes, ...restartNotes(project, planned.files)];
    const runId = await apply();
    if (attests !== undefined)
      notes.push(...(await (await import('./retention/attest.ts')).attestUndo({ ...options, root: project }, attests)));
    return { runId, ...planned, recovered, notes };
  });
}

export async function planUndo(
  options: UndoOptions,
): Promise<Undoing & Pick<UndoResult, 'target'> & Pick<Run, 'attests'>> {
  const { runId, isConfined } = options;
  const { journal, territory } = openJournal(options);
  const { project } = territory;
  const branch = await currentBranch(project, options.env);
  const runs = journal.runs(project);
  const run = runId === undefined ? lastRun(runs, project, ['applied']) : namedRun(runs, runId, project);
  if (runId === undefined) assertSameBranch(run, branch);
  if (isConfined) assertWithin(run, project);
  assertUndoable(runs, run);
  const its = new Territory({ ...run.roots, [PROJECT]: project }, journal.state.folder);
  const undoing = await undoingOf(journal, its, run, { branch, keepsFolder: (path) => isKindFolder(project, path) });
  return { ...undoing, attests: run.attests, target: { id: run.id, summary: run.summary } };
}

function assertWithin({ id, roots }: Run, project: string): void {
  if (Object.values(roots).every((folder) => folder === project)) return;
  throw new Refusal(`Run ${id} reached beyond this project. No files were modified.`, {
    code: 'outside-project',
    hint: `Take it back on the command line: harness-gc undo ${id}`,
  });
}

async function extract(options: UndoOptions, folder: string): Promise<UndoResult> {
  const { journal, territory } = openJournal(options);
  const runs = journal.runs(territory.project);
  const run =
    options.runId === undefined
      ? lastRun(runs, territory.project, ['applied', 'applying', 'conflicted'])
      : namedRun(runs, options.runId, territory.project);
  assertHasOriginals(run);
  const files = await extractOriginals(journal, run, folder);
  return { target: { id: run.id, summary: run.summary }, extractedTo: folder, files, recovered: [], notes: [] };
}
