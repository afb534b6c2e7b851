import { isUnfinished, projectOf, type Run, undoneIds } from '../core/journal/run.ts';
import { type JournalOptions, openJournal } from './project-journal.ts';

export interface LoggedRun
  extends Pick<Run, 'id' | 'time' | 'command' | 'summary' | 'branch' | 'byHook' | 'undoes' | 'files' | 'fileCount'> {
  /** `unfinished` is still running, or was interrupted and waits for the next writing command. */
  status: 'applied' | 'undone' | 'unfinished' | 'rolled-back' | 'conflicted';
  root: string;
  conflicts?: string[];
  /** It cannot be undone. */
  cannotBeUndone?: boolean;
  isErased?: boolean;
}

/** Newest first. Only reads, so it recovers nothing. */
export async function listRuns(options: JournalOptions & { all?: boolean }): Promise<{ runs: LoggedRun[] }> {
  const { journal, writeScope } = openJournal(options);
  journal.state.assertKnownFormat();
  const own = journal.ownRuns(writeScope.project);
  const listed = options.all ? journal.runs() : own;
  const undone = undoneIds(listed);
  // A run with several plans is listed once: by the plan that can be undone, or else by the last.
  const whole = new Map(listed.toReversed().map((run) => [run.partOf ?? run.id, run]));
  for (const run of listed) if (run.partOf === undefined) whole.set(run.id, run);
  const standsForAll = (run: Run): boolean => whole.get(run.partOf ?? run.id) === run;
  // A plan that needs attention is never hidden, and goes by an id that leads to it.
  const idOf = (run: Run): string =>
    standsForAll(run) && run.status !== 'conflicted' ? (run.partOf ?? run.id) : run.id;
  const shown = listed.filter((run) => standsForAll(run) || run.status === 'conflicted' || isUnfinished(run));
  return { runs: shown.map((run) => logged(run, idOf(run), undone.has(run.id))) };
}

function logged(run: Run, id: string, isUndone: boolean): LoggedRun {
  const { time, command, summary, branch, byHook, undoes, files, fileCount } = run;
  const status =
    run.status === 'staging' || run.status === 'applying' ? 'unfinished' : isUndone ? 'undone' : run.status;
  const conflicts = status === 'conflicted' ? run.conflicts : undefined;
  return {
    id,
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
    isErased: run.isErased,
    cannotBeUndone: run.isErased || run.partOf !== undefined || undefined,
  };
}
