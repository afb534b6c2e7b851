import { basename, dirname, join } from 'node:path';
import { contentOf } from '../content.ts';
import type { Attributes } from '../journal/change.ts';
import type { Operation, Place } from '../plan/plan.ts';
import { copiedAttributes, newAttributes } from './attributes.ts';
import type { Item } from './base-files.ts';
import { appended, edited, without } from './content.ts';
import type { PlannedTree, Slot } from './planned-tree.ts';
import { impossible, outdated, wouldOverwrite } from './refusals.ts';
import { shown } from './step.ts';

/** Plays one operation on the tree, for the applier and for a preview alike. Nothing is written. */
export function perform(tree: PlannedTree, operation: Operation): void {
  const name = shown(operation);
  const meansLink = operation.op === 'create' || operation.op === 'move' || operation.op === 'remove';
  const slot = tree.resolve(operation, meansLink ? 'itself' : 'follow');
  const item = slot.planned;
  if ('link' in operation) {
    const attributes = newAttributes('file', makeRoom(tree, slot, operation));
    slot.planned = {
      shape: { ...attributes, mode: 0o777, kind: 'link', target: operation.link },
      content: contentOf(),
    };
    // Throws if the link leads out of the roots.
    tree.resolve(operation, 'follow');
    return;
  }
  if (operation.op === 'create' || (operation.op === 'append' && !item)) {
    const attributes = newAttributes('file', makeRoom(tree, slot, operation));
    const mode = (operation.op === 'create' ? operation.mode : undefined) ?? attributes.mode;
    const shape = { ...attributes, mode, kind: 'file', size: operation.content.length } as const;
    const content = (operation.op === 'create' && operation.stream) || contentOf(operation.content);
    slot.planned = { shape, content, isLog: operation.op === 'append' };
    return;
  }
  if (!item) throw outdated(name, 'no longer exists');
  switch (operation.op) {
    case 'edit': {
      const content = edited(name, without(name, item.content, operation.cuts), operation.edits);
      slot.planned = { ...rewritten(item, name), content, isLog: item.isLog || operation.mayHaveGrown };
      break;
    }
    case 'append': {
      const content = appended(item.content, operation.content);
      const additions = item.additions && [...item.additions, operation.content];
      slot.planned = { ...rewritten(item, name), content, isLog: true, additions };
      break;
    }
    case 'chmod':
      slot.planned = { shape: { ...item.shape, mode: operation.mode }, content: item.content, isLog: item.isLog };
      break;
    case 'remove':
      if (tree.children(slot).length > 0) throw outdated(name, 'holds files that this plan does not remove');
      slot.planned = undefined;
      break;
    default: {
      const target = tree.destination(slot, operation.to);
      if (target.file.startsWith(join(slot.file, '/'))) throw impossible(name, 'cannot go inside itself');
      transfer(tree, slot, target, operation);
    }
  }
}

function rewritten({ shape }: Item, name: string): Pick<Item, 'shape'> {
  if (shape.kind !== 'file') throw outdated(name, 'is no longer a file');
  return { shape: { ...shape, mtime: undefined } };
}

function transfer(tree: PlannedTree, from: Slot, to: Slot, operation: Operation & { to: Place }): void {
  if (!from.planned) return;
  const { shape, content, sameAs } = from.planned;
  const folder = makeRoom(tree, to, operation.to);
  const isMove = operation.op === 'move';
  const mtime = operation.op === 'copy' && operation.keepsTime ? shape.mtime : undefined;
  to.planned = isMove
    ? { shape, content, sameAs }
    : { shape: { ...shape, ...copiedAttributes(shape, folder), mtime }, content };
  to.origin = from.origin ?? (from.found && from.file);
  for (const child of tree.children(from))
    transfer(tree, child, tree.at(join(to.file, basename(child.file))), operation);
  if (isMove) from.planned = undefined;
}

/** Plans the missing folders above a free path, and returns the attributes of the one that will hold it. */
function makeRoom(tree: PlannedTree, slot: Slot, asked: Place): Attributes {
  if (slot.planned) throw wouldOverwrite(shown(asked));
  const parent = tree.at(dirname(slot.file));
  parent.planned ??= {
    shape: { kind: 'folder', ...newAttributes('folder', makeRoom(tree, parent, asked)) },
    content: contentOf(),
  };
  if (parent.planned.shape.kind !== 'folder') throw impossible(shown(asked), 'has a file where its folder should be');
  return parent.planned.shape;
}
