import { statsOf } from '../apply/disk.ts';
import { Refusal, UserError } from '../errors.ts';
import { isByPerson, projectOf, type Run, undoneIds } from './run.ts';

/** A run of this project, or of one that is no longer where it was. */
export function namedRun(runs: Run[], id: string, project: string): Run {
  const run = runs.find((candidate) => candidate.id === id) ?? runs.find(({ partOf }) => partOf === id);
  if (!run) {
    throw new UserError(`There is no run "${id}". No files were modified.`, {
      code: 'unknown-run',
      hint: 'Runs are kept for 30 days. List them with: harness-gc log --all',
    });
  }
  const home = projectOf(run);
  if (home !== project && String(statsOf(home)?.ino) === run.projectInode) {
    throw new Refusal(`Run ${id} changed ${home}, not this project. No files were modified.`, {
      code: 'other-project',
      hint: `Undo it there, with -C ${home}`,
    });
  }
  return run;
}

/** The newest run that a person made here and that still stands, so that repeating walks back run by run. */
export function lastRun(runs: Run[], project: string, statuses: Run['status'][]): Run {
  const undone = undoneIds(runs);
  const run = runs.find(
    (it) => projectOf(it) === project && statuses.includes(it.status) && isByPerson(it) && !undone.has(it.id),
  );
  if (run) return run;
  throw new Refusal('There is no run to undo in this project. No files were modified.', {
    code: 'nothing-to-undo',
    hint: 'Runs are kept for 30 days. To name one, or find a project that has moved: harness-gc log --all',
  });
}

export function assertSameBranch(run: Run, branch: string | undefined): void {
  if (run.branch === branch) return;
  const [then, now] = [run.branch, branch].map((name) => (name === undefined ? 'no branch' : `branch ${name}`));
  throw new Refusal(`The last run was made on ${then}, and the project is on ${now}. No files were modified.`, {
    code: 'other-branch',
    hint: `Switch back, or name the run: harness-gc undo ${run.id}`,
  });
}

export function assertHasOriginals({ id, isErased }: Run): void {
  if (!isErased) return;
  throw new Refusal(`Run ${id} was permanent, so its originals were erased. No files were modified.`, {
    code: 'originals-erased',
    hint: 'To take back an earlier run, name it. `harness-gc log` has the ids.',
  });
}

export function assertUndoable(runs: Run[], run: Run): void {
  assertHasOriginals(run);
  if (run.partOf !== undefined) {
    throw new Refusal(
      `Run ${run.partOf} only added evidence or pushed, which is never undone. No files were modified.`,
      {
        code: 'nothing-to-undo',
        hint: 'See which runs still stand with: harness-gc log',
      },
    );
  }
  if (run.status === 'conflicted') {
    throw new Refusal(`Run ${run.id} was interrupted, and its files have changed since. No files were modified.`, {
      code: 'undo-conflict',
      hint: `Get the originals with: harness-gc undo ${run.id} --to DIR`,
    });
  }
  if (run.status === 'applied' && !undoneIds(runs).has(run.id)) return;
  throw new Refusal(`Run ${run.id} has already been taken back. No files were modified.`, {
    code: 'nothing-to-undo',
    hint: 'See which runs still stand with: harness-gc log',
  });
}
