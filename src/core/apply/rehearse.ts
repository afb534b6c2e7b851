import type { Operation } from '../plan/plan.ts';
import type { BaseFiles } from './base-files.ts';
import { perform } from './perform.ts';
import { PlannedTree } from './planned-tree.ts';
import { checkTwins } from './twins.ts';

/** Throws what the applier would refuse these operations for, short of reading any content. */
export function rehearse(base: BaseFiles, operations: Operation[]): void {
  const tree = new PlannedTree(base);
  for (const operation of operations) perform(tree, operation);
  checkTwins(tree.changes(), base.twinsOf);
}
