import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { reasonOf } from '../../../core/apply/refusals.ts';
import { UserError } from '../../../core/errors.ts';
import { amount } from '../../../core/text/phrases.ts';
import { rehearsePlan } from '../../../engine/apply.ts';
import { despiteRaces } from '../../../engine/races.ts';
import { Series } from '../../../engine/series.ts';
import {
  findHarnesses,
  noHarness,
  openLocation,
  planSync,
  SYNC_TRIES,
  type Sync,
  sharedStoreOf,
} from '../../../features/crewhaus/index.ts';
import { printable } from '../../../report/printable.ts';
import { noteLines } from '../../../report/text.ts';
import { doneLine } from '../closing.ts';
import { seekConsent } from '../collect.ts';
import { collectedOutcome } from '../collected-outcome.ts';
import type { Invocation, Outcome } from '../command.ts';
import { type CollectFlags, flagWords } from '../command-line.ts';
import { painterFor } from '../output.ts';
import { syncLines } from './knowledge-text.ts';

interface SyncFlags extends CollectFlags {
  push?: boolean;
  pull?: boolean;
  root?: string;
  shared?: string;
}

export async function sync(invocation: Invocation, flags: SyncFlags): Promise<Outcome> {
  const pushes: string[] = [];
  try {
    return await despiteRaces(flags.execute ? SYNC_TRIES : 1, () => syncOnce(invocation, flags, pushes));
  } catch (cause) {
    if (pushes.length === 0 || !(cause instanceof UserError)) throw cause;
    throw new UserError(`The push to ${pushes[0]} stands, but the pull failed: ${reasonOf(cause)}.`, {
      code: cause.code,
      hint: cause.hint,
      cause,
    });
  }
}

/** Adds to `pushes` the store that it has written to, which no later failure takes back. */
async function syncOnce(invocation: Invocation, flags: SyncFlags, pushes: string[]): Promise<Outcome> {
  const { now, env } = invocation;
  const cwd = resolve(invocation.cwd, flags.root ?? '.');
  const location = await openLocation({ cwd, env, now, writes: flags.execute });
  const { harnesses, notes: unreached } = findHarnesses(location);
  if (harnesses.length === 0)
    throw noHarness(cwd, unreached[0] ?? 'Run it in a harness or above some, or name the folder with --root.');
  const shared = sharedStoreOf({ ...invocation, shared: flags.shared }, cwd);
  const found = await planSync(location, {
    harnesses,
    shared,
    pushes: !!flags.push || !flags.pull,
    pulls: !!flags.pull || !flags.push,
  });
  const { push, pull, problems, others } = found;

  const count = (...keys: ('pushed' | 'withdrawn' | 'pulled' | 'retracted')[]): string =>
    amount(found.harnesses.flatMap((one) => keys.flatMap((key) => one[key])).length, 'item');
  const [sent, got] = [count('pushed', 'withdrawn'), count('pulled', 'retracted')];
  const isPushing = found.harnesses.some(({ pushed, withdrawn }) => pushed.length + withdrawn.length > 0);
  const plan = { ...pull, operations: [...push.operations, ...pull.operations] };
  // Also before a run, since a pull that is refused would leave the push standing.
  rehearsePlan({ root: location.root, roots: found.roots, env, plan });
  const isOnlyRecording =
    plan.operations.length > 0 &&
    !isPushing &&
    found.harnesses.every(({ pulled, retracted }) => pulled.length + retracted.length === 0);
  const notes = [
    ...found.notes,
    ...unreached,
    ...(existsSync(shared) ? [] : [`There is no store at ${shared} yet.`]),
    ...others.map((folder) => `${folder} has not opted in. It would with {"share": true} in .crewhaus/knowledge.json.`),
    ...(isOnlyRecording ? ['Only the records of what each harness has shared and pulled are out of date.'] : []),
    ...(isPushing ? [`A push to ${found.shared} is never undone.`] : []),
  ];
  const paint = painterFor(invocation.output);
  const preview = (): string[][] => [...found.harnesses.map(syncLines), problemLines(found), noteLines(notes, paint)];
  const offer = {
    command: ['knowledge', 'sync', ...flagWords({ ...flags })],
    preview,
    question: `Push ${sent} and pull ${got}?`,
    outlook: `Would push ${sent} and pull ${got}`,
  };
  const { wasShown, instead } =
    plan.operations.length > 0
      ? await seekConsent(invocation, flags, offer)
      : { wasShown: false, instead: 'Nothing to push or pull.' };

  const summary = `Pushed ${sent} and pulled ${got}`;
  const series =
    instead === undefined
      ? new Series({ root: location.root, roots: found.roots, env, now, command: 'knowledge sync', summary })
      : undefined;
  await series?.record(push);
  if (series && isPushing) pushes.push(found.shared);
  await series?.apply(pull);
  const late = [...(series?.notes ?? [])];
  const undoable = series?.isUndoable ? 'the pull' : false;
  const result = { shared: found.shared, harnesses: found.harnesses, notOptedIn: others };
  const verdict = instead ?? doneLine(cwd, { summary, runId: series?.id, undoable });
  return collectedOutcome(
    { runId: series?.id, notes: late, wasShown, verdict },
    { plan, notes, preview, json: { problems, result }, status: problems.length > 0 ? 'failed' : 'done' },
  );
}

function problemLines({ problems }: Sync): string[] {
  return problems.map(({ file, message, hint }) =>
    printable(`The harness of ${file} was not synced: ${message} ${hint}`),
  );
}
