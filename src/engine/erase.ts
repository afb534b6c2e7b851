import { withLocks } from '../core/apply/locks.ts';
import { describeRecovery, recover } from '../core/apply/recover.ts';
import { namedRun } from '../core/journal/choose-run.ts';
import type { Journal } from '../core/journal/journal.ts';
import { isUnfinished, type Run } from '../core/journal/run.ts';
import { forgetKeptChecks } from './kept/entries.ts';
import { type JournalOptions, openJournal } from './project-journal.ts';

export interface ErasedRun extends Pick<Run, 'id' | 'time' | 'summary' | 'status'> {
  /** Of its saved originals. */
  files: number;
  bytes: number;
}

interface EraseOptions extends JournalOptions {
  /** By default, every run of the project. */
  runId?: string;
  execute?: boolean;
}

/** Erases the text that the journal holds of runs. Their records stay, so that `log` and `undo` can say what happened. */
export async function eraseRuns(options: EraseOptions): Promise<{ runs: ErasedRun[]; notes: string[] }> {
  const { journal, writeScope } = openJournal(options);
  const { project } = writeScope;
  journal.state.assertKnownFormat();
  const chosen = (): Run[] =>
    (options.runId === undefined ? journal.runs(project) : runsAround(journal, options.runId, project)).filter(
      ({ status, isErased }) => status !== 'rolled-back' && !isErased,
    );
  const described = (run: Run): ErasedRun => {
    const { id, time, summary, status } = run;
    return { id: run.partOf ?? id, time, summary, status, ...journal.sizeOfOriginals(run) };
  };
  const seen = chosen();
  // A kept report quotes lines that may since have been removed.
  if (options.execute) forgetKeptChecks(journal.state);
  if (!options.execute || seen.length === 0) {
    const notes = seen.filter(isUnfinished).map(({ id }) => `Run ${id} is unfinished, and is recovered first.`);
    return { runs: merged(seen.map(described)), notes };
  }
  // An unfinished run needs its originals to be put right.
  const named = options.runId === undefined ? undefined : seen.find(isUnfinished);
  const notes = (await recover(journal, writeScope, named)).map(describeRecovery);
  return withLocks(writeScope.lockFolders, async () => {
    const [runs, unfinished] = [chosen().filter((run) => !isUnfinished(run)), chosen().filter(isUnfinished)];
    const erased = merged(runs.map(described));
    for (const run of runs) journal.eraseOriginals(run);
    const left = unfinished.map(({ id }) => `Run ${id} is unfinished, and keeps its originals: harness-gc erase ${id}`);
    return { runs: erased, notes: [...notes, ...left] };
  });
}

/** A run with its other plans, and with the undos and redos of it, which saved the same files. */
function runsAround(journal: Journal, id: string, project: string): Run[] {
  const all = journal.runs();
  const first = namedRun(all, id, project);
  const linksOf = (run: Run): string[] => [run.id, run.partOf ?? [], run.undoes ?? []].flat();
  const ids = new Set(linksOf(first));
  // A set's loop also visits what is added on the way.
  for (const known of ids)
    for (const links of all.map(linksOf)) if (links.includes(known)) for (const one of links) ids.add(one);
  return all.filter((run) => ids.has(run.id));
}

/** The plans of one run share an id. */
function merged(runs: ErasedRun[]): ErasedRun[] {
  const byId = new Map<string, ErasedRun>();
  for (const run of runs) {
    const { files = 0, bytes = 0, ...first } = byId.get(run.id) ?? {};
    byId.set(run.id, { ...run, ...first, files: files + run.files, bytes: bytes + run.bytes });
  }
  return [...byId.values()];
}
