import { resolve } from 'node:path';
import type { Problem } from '../../../../core/check.ts';
import type { StoreChange } from '../../../../features/twining/index.ts';
import { noteLines } from '../../../../report/text.ts';
import { below } from '../../../../system/machine.ts';
import { type Collection, collectPlan } from '../../collect.ts';
import { collectedOutcome } from '../../collected-outcome.ts';
import type { Invocation, Outcome } from '../../command.ts';
import type { CollectFlags } from '../../command-line.ts';
import { painterFor } from '../../output.ts';

const MOST_PROBLEMS = 10;

interface Telling extends Omit<Collection, 'root' | 'plan' | 'preview'> {
  lines: string[][];
  result(isExecuted: boolean): object;
  status?: Outcome['status'];
}

/** The store may be that of another checkout, and the commands that we print must lead there. */
export function atStore(invocation: Invocation, { root }: StoreChange<unknown>): Invocation {
  return below(root, invocation.cwd) === undefined ? { ...invocation, cwd: root } : invocation;
}

export async function collectInStore(
  invocation: Invocation,
  flags: CollectFlags,
  change: StoreChange<unknown>,
  telling: Telling,
): Promise<Outcome> {
  const { root, plan, problems, notes } = change;
  const paint = painterFor(invocation.output);
  const preview = (): string[][] => [...telling.lines, noteLines([...problemNotes(problems), ...notes], paint)];
  const savePlan = flags.savePlan === undefined ? undefined : resolve(invocation.cwd, flags.savePlan);
  const run = await collectPlan(
    atStore(invocation, change),
    { ...flags, savePlan },
    { ...telling, root, plan, preview },
  );
  const json = { problems, result: telling.result(flags.execute === true) };
  return collectedOutcome(run, { plan, notes, preview, json, status: telling.status });
}

export function problemNotes(problems: Problem[]): string[] {
  const rest = problems.length - MOST_PROBLEMS;
  return [
    ...problems.slice(0, MOST_PROBLEMS).map(({ message, hint }) => `${message} ${hint}`),
    ...(rest > 0 ? [`${rest} more are damaged, which --json lists.`] : []),
  ];
}
