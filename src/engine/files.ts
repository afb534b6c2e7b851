// For commands whose files are known by name. They list no other file, and read no history.

import type { Files } from '../core/check.ts';
import { unfinishedNotes } from '../core/journal/unfinished.ts';
import { buildPlan } from '../core/plan/build.ts';
import type { Part, Plan } from '../core/plan/plan.ts';
import { loadPolicy } from '../core/policy/load.ts';
import { POLICY_FILE } from '../core/policy/policy.ts';
import { unlistedTree } from '../core/snapshot/working-tree.ts';
import { checkIds } from './extensions.ts';

/** With `writes`, an interrupted run is rolled back first, and else it is left. The notes say which. */
export async function openFiles(
  root: string,
  { env, writes }: { env?: NodeJS.ProcessEnv; writes?: boolean },
): Promise<{ files: Files; notes: string[] }> {
  const recovery = writes ? await (await import('./apply.ts')).recoverRuns({ root, env }) : undefined;
  const snapshot = unlistedTree(root);
  const policy = await loadPolicy(snapshot, checkIds);
  return { files: { snapshot, policy }, notes: recovery?.notes ?? unfinishedNotes(root, env) };
}

/** The policy is an input too: an `ignore` that is added after planning must stop the plan. */
export function planOf({ snapshot }: Pick<Files, 'snapshot'>, parts: Part[]): Promise<Plan> {
  return buildPlan(snapshot, [...parts, { operations: [], premises: [{ path: POLICY_FILE, state: 'content' }] }]);
}
