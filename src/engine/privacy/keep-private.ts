// Private stays private: wherever a plan takes content, nobody can read it there who could not before, nor can git.

import { explainVanished } from '../../core/apply/refusals.ts';
import { shown } from '../../core/apply/step.ts';
import { errnoOf, UserError } from '../../core/errors.ts';
import { type Operation, type Plan, PROJECT, type Roots } from '../../core/plan/plan.ts';
import { carriesOf, isCarrying } from '../../core/privacy/carries.ts';
import { narrowedModes } from '../../core/privacy/modes.ts';
import { planInRoots, reachesHome } from '../../core/snapshot/home.ts';
import { listed } from '../../core/text/phrases.ts';
import { Visibility } from '../../system/git/visibility.ts';
import { type JournalOptions, openJournal } from '../project-journal.ts';
import { stayIgnored } from './stay-ignored.ts';

/**
 * Adds the modes and ignore rules that a plan needs for that. Every plan goes through this as it is applied. A command
 * that shows its plan calls it before, and then the second time adds nothing.
 */
export async function keepPrivate(options: JournalOptions, plan: Plan): Promise<{ plan: Plan; notes: string[] }> {
  const played = plan.operations.some(isCarrying) && play(options, plan);
  if (!played) return { plan, notes: [] };
  const { tree, carries } = played;
  const git = new Visibility(tree.writeScope.project, options.env);
  const { operations, hidden } = await stayIgnored(tree, carries, git).catch(explainVanished);
  const modes = process.platform === 'win32' ? [] : await narrowedModes(tree, carries).catch(explainVanished);
  return {
    plan: { ...plan, operations: [...plan.operations, ...operations, ...modes] },
    notes: hidden.length > 0 ? [`A rule in .gitignore keeps ${listed(hidden)} out of git, as its source was.`] : [],
  };
}

/** The same for a plan that was made on a snapshot, in which the user's folders are paths. */
export async function keepPrivateIn(
  { root, userRoots }: { root: string; userRoots: Roots },
  plan: Plan,
  env: NodeJS.ProcessEnv | undefined,
): Promise<Plan> {
  const placed = planInRoots(userRoots, plan);
  const { operations } = (await keepPrivate({ root, env, user: reachesHome(placed) }, placed)).plan;
  const added = operations
    .slice(plan.operations.length)
    .map((one): Operation => ({ ...one, root: PROJECT, path: shown(one) }));
  return { ...plan, operations: [...plan.operations, ...added] };
}

/** Undefined for a plan that cannot be carried out. The applier refuses it too, and explains it better. */
function play(options: JournalOptions, { operations }: Plan): ReturnType<typeof carriesOf> | undefined {
  try {
    return carriesOf(openJournal(options).writeScope, operations);
  } catch (error) {
    if (error instanceof UserError || errnoOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}
