import { filesOnDisk } from '../apply/base-files.ts';
import { perform } from '../apply/perform.ts';
import { PlannedTree, type Slot } from '../apply/planned-tree.ts';
import type { WriteScope } from '../apply/write-scope.ts';
import { type Operation, type Place, PROJECT } from '../plan/plan.ts';
import { inRoots } from '../snapshot/home.ts';

/** Content that a plan takes from one place to another. */
export interface Carry {
  source: Slot;
  target: Slot;
  /** `text` puts a part of one file into another. The others take a file or a folder whole. */
  kind: 'move' | 'copy' | 'text';
  /** See the operation `copy`. */
  ignored?: string[];
}

export function isCarrying(operation: Operation): boolean {
  return 'to' in operation || ('from' in operation && operation.from !== undefined);
}

/** Plays the operations, and throws what the applier would. `tree` then shows their result. */
export function carriesOf(writeScope: WriteScope, operations: Operation[]): { tree: PlannedTree; carries: Carry[] } {
  const tree = new PlannedTree(filesOnDisk(writeScope));
  const carries: Carry[] = [];
  for (const operation of operations) {
    if ('to' in operation) {
      const source = tree.resolve(operation, operation.op === 'move' ? 'itself' : 'follow');
      const ignored = operation.op === 'copy' ? operation.ignored : undefined;
      carries.push({ source, target: tree.destination(source, operation.to), kind: operation.op, ignored });
    }
    perform(tree, operation);
    for (const path of ('from' in operation && operation.from) || []) {
      const source = tree.resolve(inRoots(writeScope.roots, { root: PROJECT, path }), 'follow');
      carries.push({ source, target: tree.resolve(operation, 'follow'), kind: 'text' });
    }
  }
  return { tree, carries: carries.filter(({ source, target }) => source.found && target.planned && source !== target) };
}

export function placeIn({ writeScope }: PlannedTree, file: string): Place {
  return writeScope.placeOf(file, { root: PROJECT, path: file });
}
