import type { Effect } from '../journal/change.ts';
import type { Run } from '../journal/run.ts';
import { type Place, PROJECT, type Roots } from '../plan/plan.ts';
import { isFolder } from '../stats.ts';

/** A run's roots as they are today. A folder outside the project may have been deleted or unmounted since. */
export function rootsToday({ roots }: Run, project: string): { present: Roots; gone: Roots } {
  const outside = Object.entries(roots).filter(([name]) => name !== PROJECT);
  const gone = outside.filter(([, folder]) => !isFolder(folder));
  const present = outside.filter((root) => !gone.includes(root));
  return { present: { ...Object.fromEntries(present), [PROJECT]: project }, gone: Object.fromEntries(gone) };
}

export function effectIn(roots: Roots, { changes, appends, locks }: Effect): Effect {
  const isIn = ({ root }: Place): boolean => Object.hasOwn(roots, root);
  return { changes: changes.filter(isIn), appends: appends.filter(isIn), locks: locks.filter(isIn) };
}

/** Those of the roots in which the run wrote. */
export function rootsWritten(roots: Roots, { changes, appends }: Effect): Roots {
  const written = new Set([...changes, ...appends].map(({ root }) => root));
  return Object.fromEntries(Object.entries(roots).filter(([name]) => written.has(name)));
}
