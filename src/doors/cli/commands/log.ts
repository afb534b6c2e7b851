import { type LoggedRun, listRuns } from '../../../engine/log.ts';
import { findRoot } from '../../../engine/root.ts';
import type { Invocation, Outcome } from '../command.ts';
import { plainOutcome } from '../plain-outcome.ts';

export async function log({ cwd, env }: Invocation, { all }: { all?: boolean }): Promise<Outcome> {
  const { root } = await findRoot(cwd);
  const { runs } = await listRuns({ root, all, env });
  const none = all ? 'No runs in the last 30 days.' : 'No runs in this project in the last 30 days.';
  const lines = runs.length === 0 ? [none] : runs.flatMap((run) => describe(run, all));
  return plainOutcome({ json: { result: { runs } }, lines });
}

function describe(run: LoggedRun, withRoot: boolean | undefined): string[] {
  const { id, time, command, summary, status, root, branch, byHook, files, fileCount, conflicts } = run;
  const marks = [command, ...(byHook ? ['by a hook'] : []), ...(branch ? [`on ${branch}`] : [])].join(' ');
  const originals = run.isErased ? 'its originals were erased' : `for the originals: harness-gc undo ${id} --to DIR`;
  const details = [
    ...(withRoot ? [`in ${root}`] : []),
    summary,
    files.join(', ') + (fileCount > files.length ? ` and ${fileCount - files.length} more` : ''),
    ...(conflicts ? [`left alone: ${conflicts.join(', ')}; ${originals}`] : []),
    ...(run.cannotBeUndone && status === 'applied' ? ['cannot be undone'] : []),
    ...(status === 'unfinished' ? [`unless it is still running, recover it with: harness-gc undo ${id}`] : []),
  ];
  const heading = `${id}  ${time.slice(0, 10)} ${time.slice(11, 16)} UTC  ${status.padEnd(11)}  ${marks}`;
  return [heading, ...details.filter(Boolean).map((line) => `  ${line}`)];
}
