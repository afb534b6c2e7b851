import { amount, sizeOf } from '../../../core/text/phrases.ts';
import { type ErasedRun, eraseRuns } from '../../../engine/erase.ts';
import { findRoot } from '../../../engine/root.ts';
import { printable } from '../../../report/printable.ts';
import { previewLine } from '../closing.ts';
import type { Invocation, Outcome } from '../command.ts';
import { commandLine } from '../command-line.ts';
import { plainOutcome } from '../plain-outcome.ts';

export async function erase({ cwd, env }: Invocation, flags: { run?: string; execute?: boolean }): Promise<Outcome> {
  const { root } = await findRoot(cwd, [], env);
  const { runs, notes } = await eraseRuns({ root, env, runId: flags.run, execute: flags.execute });
  const what = `the saved originals of ${amount(runs.length, 'run')}, which can then not be undone`;
  const next = commandLine(cwd, 'erase', ...(flags.run === undefined ? [] : [flags.run]), '--execute');
  const verdict = flags.execute
    ? `Erased the saved originals of ${amount(runs.length, 'run')}.`
    : previewLine({ outlook: `Would erase ${what}`, next });
  return plainOutcome({
    json: { executed: flags.execute === true && runs.length > 0, notes, result: { runs } },
    lines: [
      ...runs.map(describe),
      ...notes.map((note) => `note: ${note}`),
      runs.length > 0 ? verdict : 'Nothing to erase.',
    ],
  });
}

function describe({ id, time, summary, status, files, bytes }: ErasedRun): string {
  const warning = status === 'conflicted' ? '; it is conflicted, so they may be the only copy' : '';
  return `${id}  ${time.slice(0, 10)}  ${printable(summary)} (${amount(files, 'original')}, ${sizeOf(bytes)}${warning})`;
}
