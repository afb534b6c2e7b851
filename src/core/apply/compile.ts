import { isDeepStrictEqual } from 'node:util';
import { contentOf } from '../content.ts';
import type { State } from '../journal/change.ts';
import type { Input, Place, Plan } from '../plan/plan.ts';
import { noteAccessLists } from './access-lists.ts';
import { filesOnDisk, type Item } from './base-files.ts';
import { appended } from './content.ts';
import { digest, lineEndMissingAt, withFile, yieldToEventLoop } from './disk.ts';
import { hashOfFile } from './file-hash.ts';
import { perform } from './perform.ts';
import { type PlannedChange, PlannedTree, type Slot } from './planned-tree.ts';
import { byPlace, type Work } from './step.ts';
import type { WriteScope } from './write-scope.ts';

/** A plan's net effect on the disk as it is now. Only reads, so whatever it refuses is refused before any write. */
export async function compile(writeScope: WriteScope, plan: Plan): Promise<Work> {
  const { changes, locks } = await play(writeScope, plan);
  const { inputs, hashedAfter = Number.NEGATIVE_INFINITY } = plan;
  const inputAt = byPlace(inputs.filter(({ state }) => state === 'content'));
  const work: Work = { steps: [], appends: [], locks };
  // Each change is let go as its step is made, so that memory never holds 200,000 of both.
  changes.reverse();
  for (let change = changes.pop(); change; change = changes.pop()) {
    const { root, path, slot } = change;
    const isAsHashed = (slot.found?.settledAt ?? hashedAfter) < hashedAfter;
    if (slot.planned?.additions) await addAppend(work, { root, path }, slot);
    else await addStep(work, change, slot, isAsHashed ? inputAt(change) : undefined);
  }
  await noteAccessLists(work.steps);
  return work;
}

async function play(writeScope: WriteScope, plan: Plan): Promise<{ changes: PlannedChange[]; locks: Place[] }> {
  const tree = new PlannedTree(filesOnDisk(writeScope));
  const locks = plan.locks.map((place) => writeScope.placeOf(tree.resolve(place, 'itself').file, place));
  for (const operation of plan.operations) {
    perform(tree, operation);
    await yieldToEventLoop();
  }
  return { changes: tree.changes(), locks };
}

async function addStep({ steps }: Work, { root, path }: Place, slot: Slot, input: Input | undefined): Promise<void> {
  const { file, found, planned, origin } = slot;
  const before = (!planned && stateByInput(found, input)) || (await stateOf(found));
  const after = planned && (await stateOf(planned));
  if (before?.kind === after?.kind && isDeepStrictEqual({ ...before, mtime: 0 }, { ...after, mtime: 0 })) return;
  const isLog = planned?.isLog && before?.kind !== 'link';
  steps.push({
    root,
    path,
    id: steps.length,
    file,
    before,
    after,
    isLog,
    content: planned?.content,
    movedFrom: planned?.sameAs,
    origin,
    stamp: undefined,
  });
}

async function addAppend({ appends }: Work, place: Place, { file, found, planned }: Slot): Promise<void> {
  const content = Buffer.concat([...(planned?.additions ?? []).reduce(appended, contentOf())()]);
  if (found?.shape.kind !== 'file' || content.length === 0) return;
  const { size: offset, mtime } = found.shape;
  const lineEnd = Buffer.from(await withFile(file, 'r', (descriptor) => lineEndMissingAt(descriptor, offset)));
  appends.push({
    ...place,
    file,
    offset,
    mtime,
    lineEnd: lineEnd.toString('base64'),
    content: content.toString('base64'),
  });
}

async function stateOf(item: Item | undefined): Promise<State | undefined> {
  if (!item) return undefined;
  const { shape, content, sameAs } = item;
  if (shape.kind !== 'file') return shape;
  const hashed = sameAs === undefined ? await digest(content) : { sha256: await hashOfFile(sameAs, shape.size) };
  return { ...shape, ...hashed };
}

/** For a file that has not changed since the plan hashed it. It is read again under the lock, before the first write. */
function stateByInput(item: Item | undefined, input: Input | undefined): State | undefined {
  if (item?.shape.kind !== 'file' || input?.state !== 'content' || input.size !== item.shape.size) return undefined;
  const { kind, size, mode, uid, gid, mtime } = item.shape;
  return { kind, size, mode, uid, gid, mtime, sha256: input.sha256 };
}
