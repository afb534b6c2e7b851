import { inFileOrder } from '../apply/content.ts';
import { impossible } from '../apply/refusals.ts';
import { groupBy, unique } from '../collections.ts';
import { childOf, isInside, nameOf, parentOf } from '../paths.ts';
import { locate } from '../snapshot/locate.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { collide, keyOf, Reserved } from './overlaps.ts';
import { type ByteEdit, type Operation, type Part, type Plan, PROJECT, placesOf } from './plan.ts';
import { recordInputs } from './record-inputs.ts';

type Edit = Extract<Operation, { op: 'edit' }>;
type Append = Extract<Operation, { op: 'append' }>;

/** One plan from fixes that were each planned against this snapshot. Throws if two of them overlap. */
export async function buildPlan(snapshot: Snapshot, fixes: Part[]): Promise<Plan> {
  const edits: Edit[] = [];
  const rest: Operation[] = [];
  const reserved = new Reserved();
  for (const fix of fixes) {
    const operations = fix.operations.map((operation) => byIdentity(snapshot, operation));
    const own: Operation[] = [];
    for (const operation of operations) {
      if (reserved.clashes(operation)) throw impossible(operation.path, 'has fixes that overlap');
      if (reserved.has(operation)) continue;
      // An edit that follows its own fix's copy or move sees that result, so it cannot go first with the others.
      if (operation.op === 'edit' && !own.some((other) => touch(other, operation))) edits.push(operation);
      else own.push(operation);
    }
    for (const operation of own) rest.push(operation);
    for (const operation of operations) reserved.add(operation);
  }
  const operations = [...[...groupBy(edits, keyOf).values()].flatMap(merged), ...withAppendsJoined(rest)];
  const premises = fixes.flatMap((fix) => fix.premises);
  const hashed = unique(fixes.flatMap((fix) => fix.inputs ?? []));
  const locks = new Map(fixes.flatMap((fix) => fix.locks ?? []).map((lock) => [keyOf(lock), lock]));
  return { operations, inputs: await recordInputs(snapshot, operations, premises, hashed), locks: [...locks.values()] };
}

function touch(a: Operation, b: Operation): boolean {
  const nest = (one: string, other: string): boolean => isInside(one, other) || isInside(other, one);
  return placesOf(a).some((one) => placesOf(b).some((other) => one.root === other.root && nest(one.path, other.path)));
}

/** A file's appends become one, or each would copy all those before it. */
function withAppendsJoined(operations: Operation[]): Operation[] {
  const open = new Map<string, Append[]>();
  const pieces = new Map<Operation, Append[]>();
  const kept = operations.filter((operation) => {
    if (operation.op !== 'append') {
      if ('to' in operation) open.clear();
      else open.delete(keyOf(operation));
      return true;
    }
    const earlier = open.get(keyOf(operation));
    if (earlier) earlier.push(operation);
    else pieces.set(operation, [operation]);
    // After a line that is not ended, only the applier knows which line end the file needs.
    if (!operation.content.subarray(-2).includes(10)) open.delete(keyOf(operation));
    else open.set(keyOf(operation), earlier ?? pieces.get(operation) ?? []);
    return !earlier;
  });
  return kept.map((operation) => {
    if (operation.op !== 'append') return operation;
    const all = pieces.get(operation) ?? [];
    return { ...operation, content: Buffer.concat(all.map(({ content }) => content)), ...sourcesOf(all) };
  });
}

function sourcesOf(operations: (Append | Edit)[]): { from?: string[] } {
  const from = unique(operations.flatMap((operation) => operation.from ?? []));
  return from.length > 0 ? { from } : {};
}

function merged(group: Edit[]): Edit[] {
  const edits: ByteEdit[] = [];
  for (const edit of inFileOrder(group.flatMap((operation) => operation.edits))) {
    const last = edits.at(-1);
    if (last && collide(last, edit)) throw impossible(group[0]?.path ?? '', 'has edits that overlap');
    if (last?.offset !== edit.offset || last.expected.length !== edit.expected.length) edits.push(edit);
  }
  const growth = group.some((operation) => operation.mayHaveGrown) ? { mayHaveGrown: true } : {};
  return group.slice(0, 1).map((first) => ({ ...first, ...growth, ...sourcesOf(group), edits }));
}

/** Two names for one file become one name. A move or removal means the link itself. */
function byIdentity(snapshot: Snapshot, operation: Operation): Operation {
  const { op, root, path } = operation;
  if (root !== PROJECT) return operation;
  const followed = (it: string): string => locate(snapshot, it)?.path ?? it;
  const meansLink = op === 'create' || op === 'move' || op === 'remove';
  const real = meansLink ? childOf(followed(parentOf(path)), nameOf(path)) : followed(path);
  return real === path ? operation : { ...operation, path: real };
}
