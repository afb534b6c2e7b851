import type { Plan } from '../../core/plan/plan.ts';
import { reachesHome } from '../../core/snapshot/home.ts';
import { executePlan } from '../../engine/apply.ts';
import { despiteRaces } from '../../engine/races.ts';
import { planJson } from '../../report/json.ts';
import { doneLine } from './closing.ts';
import type { Invocation, Outcome } from './command.ts';
import { plainOutcome } from './plain-outcome.ts';

interface Act {
  command: string;
  /** With an empty plan, why there is nothing to do. */
  summary: string;
  plan: Plan;
  result: object;
  /** What to show before the summary. */
  lines?: string[];
}

/**
 * Several agents may write at the same moment. Each lost try means that another got through, so this many can all
 * succeed.
 */
const MOST_TRIES = 100;

/** Makes a command that ends in `applyNow` plan afresh when another writer got in first. */
export function planningAfresh<Input extends unknown[]>(
  command: (...input: Input) => Promise<Outcome>,
): (...input: Input) => Promise<Outcome> {
  return (...input) => despiteRaces(MOST_TRIES, () => command(...input));
}

/** For a command that names one act, and so does it at once. */
export async function applyNow(
  { cwd, now, env }: Invocation,
  { root, notes }: { root: string; notes: string[] },
  { command, summary, plan, result, lines = [] }: Act,
): Promise<Outcome> {
  const done =
    plan.operations.length > 0
      ? await executePlan({ root, user: reachesHome(plan), plan, command, summary, now, env })
      : undefined;
  const all = [...notes, ...(done?.notes ?? [])];
  return plainOutcome({
    json: { plan: planJson(plan), executed: done !== undefined, runId: done?.runId, notes: all, result },
    lines: [
      ...lines,
      ...all.map((note) => `note: ${note}`),
      done ? doneLine(cwd, { summary, runId: done.runId }) : `${summary}.`,
    ],
  });
}
