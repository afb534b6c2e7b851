import { resolve } from 'node:path';
import { amount } from '../../../core/text/phrases.ts';
import { applySavedPlan } from '../../../engine/apply.ts';
import { findRoot } from '../../../engine/root.ts';
import { planJson } from '../../../report/json.ts';
import { doneLine } from '../closing.ts';
import type { Invocation, Outcome } from '../command.ts';
import { plainOutcome } from '../plain-outcome.ts';

export async function apply(
  { cwd, now, env, progress }: Invocation,
  flags: { plan: string; user?: boolean },
): Promise<Outcome> {
  progress.update('Applying');
  const { root } = await findRoot(cwd);
  const { runId, plan, recovered, notes } = await applySavedPlan({
    root,
    user: flags.user,
    file: resolve(cwd, flags.plan),
    now,
    env,
  });
  const operations = planJson(plan);
  const done = [
    ...operations.map(({ op, path, to }) => `${op} ${path}${to === undefined ? '' : ` -> ${to}`}`),
    doneLine(cwd, { summary: `Applied ${amount(operations.length, 'operation')}`, runId }),
  ];
  return plainOutcome({
    json: { plan: operations, executed: runId !== undefined, runId, notes, result: { recovered } },
    lines: [...notes, ...(runId === undefined ? ['The plan is empty, so there is nothing to apply.'] : done)],
  });
}
