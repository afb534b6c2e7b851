import { projectOf, type Run, undoneIds } from '../core/journal/run.ts';
import { type JournalOptions, openJournal } from './project-journal.ts';

export interface LoggedRun
  extends Pick<Run, 'id' | 'time' | 'command' | 'summary' | 'branch' | 'byHook' | 'undoes' | 'files' | 'fileCount'> {
  /** `unfinished` is still running, or was interrupted and waits for the next writing command. */
  status: 'applied' | 'undone' | 'unfinished' | 'rolled-back' | 'conflicted';
  root: string;
  conflicts?: string[];
  /** It cannot be undone. */
  cannotBeUndone?: boolean;
}

/** Newest first. Only reads, so it recovers nothing. */
export async function listRuns(options: JournalOptions & { all?: boolean }): Promise<{ runs: LoggedRun[] }> {
  const { journal, territory } = openJournal(options);
  journal.state.assertKnownFormat();
  const runs = journal.runs(territory.project);
  const undone = undoneIds(runs);
  const listed = runs.filter((run) => options.all || projectOf(run) === territory.project);
  // Of a run's plans, the one that can be undone stands for all, and else the last.
  const whole = new Map(listed.toReversed().map((run) => [run.partOf ?? run.id, run]));
  for (const run of listed) if (run.partOf === undefined) whole.set(run.id, run);
  const shown = listed.filter((run) => whole.get(run.partOf ?? run.id) === run || run.status === 'conflicted');
  return { runs: shown.map((run) => logged(run, undone.has(run.id))) };
}

function logged(run: Run, isUndone: boolean): LoggedRun {
  const { id, time, command, summary, branch, byHook, undoes, files, fileCount } = run;
  const status =
    run.status === 'staging' || run.status === 'applying' ? 'unfinished' : isUndone ? 'undone' : run.status;
  const conflicts = status === 'conflicted' ? run.conflicts : undefined;
  return {
    id: status === 'conflicted' ? id : (run.partOf ?? id),
    time,
    command,
    summary,
    status,
    root: projectOf(run),
    branch,
    byHook,
    undoes,
    files,
    fileCount,
    conflicts,
    cannotBeUndone: run.isErased || run.partOf !== undefined || undefined,
  };
}
