import { hasTimes, stampHolds } from '../../core/stamp.ts';
import { groupsThatHold } from '../../system/git/stamps/groups.ts';
import type { Base } from '../views.ts';
import { type Conditions, digestOfValues } from './conditions.ts';

/** Undefined if they no longer hold. Other conditions if some stamps were renewed, which makes the next test quicker. */
export async function testConditions(
  conditions: Conditions,
  env: NodeJS.ProcessEnv,
  base: Base | undefined,
): Promise<Conditions | undefined> {
  const { from, until, variables, values, paths, stamps, answers, git, leeway } = conditions;
  const now = Date.now();
  if (now < from || now >= until || digestOfValues(variables.map((name) => env[name])) !== values) return undefined;
  const held = groupsThatHold(git, env);
  const doubtful = answers.filter(({ groups }) => !groups?.every((name) => held.has(name)));
  const asking = doubtful.length > 0 ? (await import('./ask-again.ts')).askAgain(doubtful, env) : undefined;

  // Git is at work meanwhile. A folder whose times hold need not be listed.
  const unchanged = new Set([...held.values()].flat().flatMap(([path, stamp]) => (hasTimes(stamp) ? path : [])));
  const files = paths.filter((path, at) => !unchanged.has(path) && !stampHolds(path, stamps[at] ?? ''));
  if (files.length === 0 && !asking && !base) return conditions;
  const searched = new Set(files.length > 0 ? leeway?.searched : []);
  if (!files.every((file) => searched.has(file))) return undefined;
  return (await import('./renew.ts')).renewIfHarmless(conditions, { files, held, asking, base }, env);
}
