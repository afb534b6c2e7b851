import { Refusal, UserError } from '../errors.ts';
import { identityOf, isSameProject } from './identity.ts';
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
  if (home !== project && isSameProject(run, identityOf(home))) {
    throw new Refusal(`Run ${id} changed ${home}, not this project. No files were modified.`, {
      code: 'other-project',
      hint: `Undo it there, with -C ${home}`,
    });
  }
  return run;
}

/** The runs that a bare `undo` may mean, newest first. */
export function standingRuns(runs: Run[], statuses: Run['status'][]): Run[] {
  const undone = undoneIds(runs);
  return runs.filter((run) => statuses.includes(run.status) && isByPerson(run) && !undone.has(run.id));
}

/** Of the runs at the project's path, the newest that a person made in this very project and that still stands. */
export function lastRun(runs: Run[], project: string, statuses: Run['status'][]): Run {
  const standing = standingRuns(runs, statuses);
  const identity = identityOf(project);
  const run = standing.find((it) => isSameProject(it, identity));
  if (run) return run;
  if (standing[0]) {
    const { id, summary } = standing[0];
    const what = `Run ${id} (${summary}) was made in an earlier folder or repository at this path`;
    throw new Refusal(`${what}. No files were modified.`, {
      code: 'other-project',
      hint: `If this is the same project, name the run: harness-gc undo ${id}`,
    });
  }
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
  throw new Refusal(
    `Run ${id} cannot be undone: its originals were erased, by \`erase\` or --permanent. No files were modified.`,
    {
      code: 'originals-erased',
      hint: 'To take back an earlier run, name it. `harness-gc log` has the ids.',
    },
  );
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
