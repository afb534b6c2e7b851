import { isDeepStrictEqual } from 'node:util';
import { addTo } from '../collections.ts';
import { memo, memoByName } from '../memo.ts';
import { foldersUpFrom, parentOf } from '../paths.ts';
import { type ByteEdit, type Operation, type Place, placesOf } from './plan.ts';

const BLOCK_BYTES = 4096;

/** The files and bytes that earlier fixes change. They are indexed, since thousands of fixes may share one log. */
export class Reserved {
  /** By file and block of bytes. */
  private readonly edits = new Map<string, ByteEdit[]>();
  private readonly appends = new Set<string>();
  /** Under their own paths, and under each folder above them with a final slash. Of a file's edits or appends, one. */
  private readonly byPath = new Map<string, Operation[]>();

  private readonly keysAround = memoByName((key) => [`${key}/`, ...foldersUpFrom(key)]);

  /**
   * Whether an operation cannot be in one plan with the earlier ones. Identical changes can. Paths are compared as
   * written.
   */
  clashes(operation: Operation): boolean {
    if (this.neighboursOf(operation).some((other) => !canShare(operation, other))) return true;
    if (operation.op !== 'edit') return false;
    return operation.edits.some((edit) =>
      blocksOf(operation, edit).some((block) => this.edits.get(block)?.some((other) => collide(edit, other))),
    );
  }

  /** Edits are left out: they merge by themselves. */
  has(operation: Operation): boolean {
    if (operation.op === 'append') return this.appends.has(appendKey(operation));
    return operation.op !== 'edit' && this.neighboursOf(operation).some((other) => isSame(operation, other));
  }

  add(operation: Operation): void {
    const isKnown = isInPlace(operation)
      ? this.byPath.get(keyOf(operation))?.some(({ op }) => op === operation.op)
      : this.has(operation);
    if (operation.op === 'append') this.appends.add(appendKey(operation));
    for (const edit of operation.op === 'edit' ? operation.edits : []) {
      for (const block of blocksOf(operation, edit)) addTo(this.edits, block, edit);
    }
    for (const place of isKnown ? [] : placesOf(operation)) {
      const above = foldersUpFrom(parentOf(place.path)).map((folder) => `${place.root}:${folder}/`);
      for (const key of [keyOf(place), ...above]) addTo(this.byPath, key, operation);
    }
  }

  /** Adds them all, or none if one clashes. */
  tryAdd(operations: Operation[]): boolean {
    if (operations.some((operation) => this.clashes(operation))) return false;
    for (const operation of operations) this.add(operation);
    return true;
  }

  private neighboursOf(operation: Operation): Operation[] {
    const neighbours: Operation[] = [];
    for (const place of placesOf(operation)) {
      for (const key of this.keysAround(keyOf(place)))
        for (const other of this.byPath.get(key) ?? []) neighbours.push(other);
    }
    return neighbours;
  }
}

/** Cuts shift the offsets of any other edit. */
function isInPlace(operation: Operation): boolean {
  return operation.op === 'append' || (operation.op === 'edit' && !operation.cuts);
}

function isSame(a: Operation, b: Operation): boolean {
  return a === b || (a.op === b.op && a.path === b.path && isDeepStrictEqual(a, b));
}

/** Several fixes may each make the same new file, and each append to it. */
function canShare(a: Operation, b: Operation): boolean {
  if (a.op === b.op) return (isInPlace(a) && isInPlace(b)) || isSame(a, b);
  return (
    [a, b].every(({ op }) => op === 'edit' || op === 'append') ||
    (a.path === b.path && 'content' in a && 'content' in b)
  );
}

export function collide(a: ByteEdit, b: ByteEdit): boolean {
  const [endA, endB] = [a.offset + a.expected.length, b.offset + b.expected.length];
  if (a.offset === b.offset && endA === endB) return Buffer.compare(a.replacement, b.replacement) !== 0;
  return a.offset < endB && b.offset < endA;
}

export function keyOf({ root, path }: Place): string {
  return `${root}:${path}`;
}

const appendKey = memo(
  (operation: Place & { content: Uint8Array }): string =>
    `${keyOf(operation)}\0${Buffer.from(operation.content).toString('latin1')}`,
);

function blocksOf(place: Place, { offset, expected }: ByteEdit): string[] {
  const [first, last] = [Math.floor(offset / BLOCK_BYTES), Math.floor((offset + expected.length) / BLOCK_BYTES)];
  return Array.from({ length: last - first + 1 }, (_, at) => `${keyOf(place)}\0${first + at}`);
}
