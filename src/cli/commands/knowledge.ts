import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Item } from '../../analysis/knowledge/push.ts';
import { reasonOf } from '../../core/apply/refusals.ts';
import { UserError } from '../../core/errors.ts';
import { amount } from '../../core/text/phrases.ts';
import { printable } from '../../report/printable.ts';
import { tableLines } from '../../report/table.ts';
import { noteLines } from '../../report/text.ts';
import { findHarnesses, planSync, SYNC_TRIES, type Sync, type Synced } from '../../workflows/knowledge.ts';
import { despiteRaces } from '../../workflows/races.ts';
import { noHarness, openSite } from '../../workflows/retention/harness.ts';
import { Series } from '../../workflows/series.ts';
import { sharedStoreOf } from '../../workflows/shared-store.ts';
import { doneLine } from '../closing.ts';
import { type CollectFlags, seekConsent } from '../collect.ts';
import { collectedOutcome } from '../collected-outcome.ts';
import type { Invocation, Outcome } from '../command.ts';
import { flagWords } from '../command-line.ts';
import { painterFor } from '../output.ts';

const MOST_ROWS = 10;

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
  const site = await openSite({ cwd, env, now, writes: flags.execute });
  const { harnesses, linkNotes } = findHarnesses(site);
  if (harnesses.length === 0)
    throw noHarness(cwd, linkNotes[0] ?? 'Run it in a harness or above some, or name the folder with --root.');
  const shared = sharedStoreOf({ ...invocation, shared: flags.shared }, cwd);
  const found = await planSync(site, {
    harnesses,
    shared,
    pushes: !!flags.push || !flags.pull,
    pulls: !!flags.pull || !flags.push,
  });
  const { push, pull, problems, others } = found;

  const count = (...keys: ('pushed' | 'pulled' | 'retracted')[]): string =>
    amount(found.harnesses.flatMap((one) => keys.flatMap((key) => one[key])).length, 'item');
  const [sent, got] = [count('pushed'), count('pulled', 'retracted')];
  const notes = [
    ...found.notes,
    ...linkNotes,
    ...(existsSync(shared) ? [] : [`There is no store at ${shared} yet.`]),
    ...others.map((folder) => `${folder} has not opted in. It would with {"share": true} in .crewhaus/knowledge.json.`),
    ...(push.operations.length > 0 ? [`A push to ${found.shared} is never undone.`] : []),
  ];
  const paint = painterFor(invocation.output);
  const preview = (): string[][] => [...found.harnesses.map(linesOf), problemLines(found), noteLines(notes, paint)];
  const plan = { ...pull, operations: [...push.operations, ...pull.operations] };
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
      ? new Series({ root: site.root, roots: found.roots, env, now, command: 'knowledge sync', summary })
      : undefined;
  await series?.record(push);
  if (series && push.operations.length > 0) pushes.push(found.shared);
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

function linesOf({ folder, name, pushed, heldBack, pulled, retracted }: Synced): string[] {
  const rows = (verb: string, all: Item[]): string[][] => {
    const items = all.toSorted((a, b) => Number(!!b.masked?.length) - Number(!!a.masked?.length));
    return [
      ...items
        .slice(0, MOST_ROWS)
        .map(({ kind, name: what, masked = [], reason = '' }) => [
          verb,
          kind,
          what,
          masked.length > 0 ? `masked: ${masked.join(', ')}` : reason,
        ]),
      ...(items.length > MOST_ROWS ? [[verb, '', `and ${items.length - MOST_ROWS} more`, '--json has them all']] : []),
    ];
  };
  const table = tableLines([
    ...rows('push', pushed),
    ...rows('hold back', heldBack),
    ...rows('pull', pulled),
    ...rows('retract', retracted),
  ]);
  return table.length > 0 ? [printable(folder === '.' ? name : folder), ...table.map((line) => `  ${line}`)] : [];
}

function problemLines({ problems }: Sync): string[] {
  return problems.map(({ file, message, hint }) =>
    printable(`The harness of ${file} was not synced: ${message} ${hint}`),
  );
}
