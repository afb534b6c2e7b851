import { hashOfListing } from '../apply/inputs.ts';
import { sha256 } from '../digest.ts';
import { nameOf } from '../paths.ts';
import { locate } from '../snapshot/locate.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { bytesAsRead } from '../text/text-file.ts';
import { type Input, type Operation, PROJECT, type Premise, placesOf } from './plan.ts';

interface Reliance {
  path: string;
  state: Premise['state'] | 'log' | 'link';
}

/** What must still hold when the plan is applied: the files that it changes, and the premises of its fixes. */
export async function recordInputs(
  snapshot: Snapshot,
  operations: Operation[],
  premises: Premise[],
  hashed: Input[],
): Promise<Input[]> {
  const reliances = [...operations.flatMap((operation) => reliancesOf(snapshot, operation)), ...premises];
  const inputs = [...hashed];
  const known = new Set(hashed.map(({ path }) => path));
  for (const reliance of new Map(reliances.map((it) => [`${it.state} ${it.path}`, it])).values()) {
    if (!known.has(reliance.path)) inputs.push(...(await inputsFor(snapshot, reliance)));
  }
  return inputs;
}

function reliancesOf(snapshot: Snapshot, operation: Operation): Reliance[] {
  if (operation.op === 'append') return [];
  const state = operation.op === 'edit' && operation.mayHaveGrown ? 'log' : 'content';
  return placesOf(operation)
    .filter(({ root }) => root === PROJECT)
    .flatMap(({ path }) => [path, ...snapshot.paths.filesUnder(path)])
    .map((path) => ({ path, state: snapshot.entry(path)?.kind === 'link' ? 'link' : state }));
}

async function inputsFor(snapshot: Snapshot, { path, state }: Reliance): Promise<Input[]> {
  const place = { root: PROJECT, path };
  const entry = snapshot.entry(path);
  if (state === 'link' && entry?.kind === 'link') return [{ ...place, state, target: entry.target }];
  const found = locate(snapshot, path);
  // The disk cannot confirm what lies in a sparse entry or a submodule.
  if (found?.kind === 'unknown') return [];
  if (state === 'absent' || state === 'present') return [{ ...place, state }];
  if (state === 'listing' && found?.kind === 'folder')
    return [{ ...place, state, sha256: hashOfListing(snapshot.list(found.path).map(nameOf)) }];
  if (found?.kind !== 'file') return [{ ...place, state: found ? 'present' : 'absent' }];
  const bytes = await bytesAsRead(snapshot, found.path);
  return [
    {
      ...place,
      state: 'content',
      sha256: sha256(bytes),
      size: bytes.length,
      ...(state === 'log' && { mayHaveGrown: true }),
    },
  ];
}
