import { perform } from '../apply/perform.ts';
import { PlannedTree, type Slot } from '../apply/planned-tree.ts';
import { impossible, outdated } from '../apply/refusals.ts';
import { checkTwins } from '../apply/twins.ts';
import { groupBy } from '../collections.ts';
import { type Content, contentOf } from '../content.ts';
import { lazy } from '../memo.ts';
import { parentOf } from '../paths.ts';
import { type Operation, type Place, PROJECT, placesOf } from '../plan/plan.ts';
import { locate } from './locate.ts';
import { PathIndex } from './path-index.ts';
import { type Entry, fileTooLarge, type Snapshot } from './snapshot.ts';
import { OPAQUE, SnapshotFiles } from './snapshot-files.ts';

/** The project as these operations would leave it. They are played by the applier's own code, and throw what it would. */
export async function overlay(base: Snapshot, operations: Operation[]): Promise<Snapshot> {
  const files = new SnapshotFiles(base);
  const tree = new PlannedTree(files);
  const load = async (slot: Slot): Promise<void> => {
    if (slot.found?.shape.kind === 'file') await files.load(slot.file);
    for (const child of tree.children(slot)) await load(child);
  };
  for (const operation of operations.flatMap((it) => visiblePart(base, it))) {
    const { op } = operation;
    const readsContent = op !== 'create' && op !== 'remove';
    const slot = readsContent ? tree.resolve(operation, op === 'move' ? 'itself' : 'follow') : undefined;
    if (slot) await load(slot);
    perform(tree, operation);
    // A file that may be a huge log stays a stream. Edits are carried out now, so that one which does not fit fails
    // here.
    if (op === 'edit' && !operation.cuts && slot?.planned)
      slot.planned.content = contentOf(Buffer.concat([...slot.planned.content()]));
  }
  const changes = tree.changes();
  checkTwins(changes, files.twinsOf);
  return new Overlay(base, new Map(changes.map(({ path, slot }) => [path, slot])));
}

/** A snapshot shows neither other roots nor what lies in a submodule or behind a link that leaves it. */
function visiblePart(base: Snapshot, operation: Operation): Operation[] {
  const isVisible = ({ root, path }: Place): boolean =>
    root === PROJECT && locate(base, parentOf(path))?.kind !== 'unknown';
  if (placesOf(operation).every(isVisible)) return [operation];
  if (!('to' in operation)) return [];
  if (isVisible(operation.to))
    throw impossible(operation.to.path, `cannot be previewed, as it comes from "${operation.root}"`);
  return operation.op === 'move' && isVisible(operation) ? removalsOf(base, operation.path) : [];
}

function removalsOf(base: Snapshot, path: string): Operation[] {
  const inside = base.entry(path)?.kind === 'folder' ? base.list(path) : [];
  return [...inside.flatMap((child) => removalsOf(base, child)), { op: 'remove', root: PROJECT, path }];
}

/** Without `bytes` if there are more than `maxBytes`. */
function gathered(content: Content, maxBytes: number): { bytes: Uint8Array | undefined; size: number } {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (const chunk of content()) {
    size += chunk.length;
    if (size <= maxBytes) chunks.push(chunk);
  }
  return { bytes: size > maxBytes ? undefined : Buffer.concat(chunks), size };
}

class Overlay implements Snapshot {
  readonly peek: Snapshot['peek'];
  private readonly arrivals = lazy(() => {
    const added = [...this.changed].filter(([, { found, planned }]) => planned && !found);
    return added.map(([path]) => path);
  });
  private readonly arrivalsByFolder = lazy(() => groupBy(this.arrivals(), parentOf));
  private readonly index = lazy(() => {
    if ([...this.changed.values()].every(({ found, planned }) => found && planned)) return this.base.paths;
    const kept = this.base.paths.files.filter((path) => !this.isRemoved(path));
    const arrived = this.arrivals().filter((path) => this.entry(path)?.kind !== 'folder');
    // A search may be the first to ask for the index, and then nothing above was noted.
    return new PathIndex([...kept, ...arrived], { isWatched: true });
  });

  constructor(
    private readonly base: Snapshot,
    private readonly changed: Map<string, Slot>,
  ) {
    const { peek } = base;
    this.peek =
      peek && ((path, maxBytes) => (changed.has(path) ? this.peekAtPlanned(path, maxBytes) : peek(path, maxBytes)));
  }

  get paths(): PathIndex {
    return this.index();
  }

  entry(path: string): Entry | undefined {
    if (!this.changed.has(path)) return this.base.entry(path);
    const shape = this.changed.get(path)?.planned?.shape;
    if (shape === OPAQUE) return { kind: 'opaque' };
    return shape?.kind === 'link' ? { kind: 'link', target: shape.target } : shape && { kind: shape.kind };
  }

  list(folder: string): string[] {
    const kept = this.base.list(folder).filter((path) => !this.isRemoved(path));
    return [...kept, ...(this.arrivalsByFolder().get(folder) ?? [])];
  }

  async read(path: string, maxBytes: number): Promise<Uint8Array> {
    if (this.isRemoved(path)) throw outdated(path, 'is removed by this plan');
    const content = this.changed.get(path)?.planned?.content;
    if (!content) return this.base.read(path, maxBytes);
    const { bytes, size } = gathered(content, maxBytes);
    if (!bytes) throw fileTooLarge(path, size, maxBytes);
    return bytes;
  }

  originOf(path: string): Snapshot | undefined {
    return this.changed.has(path) ? undefined : this.base;
  }

  versionOf(path: string): string | undefined {
    return this.changed.has(path) ? undefined : this.base.versionOf?.(path);
  }

  stream(path: string): Content | undefined {
    return this.changed.get(path)?.planned?.content ?? this.base.stream?.(path);
  }

  modeOf(path: string): number | undefined {
    const shape = this.changed.get(path)?.planned?.shape;
    return shape ? shape.mode || undefined : this.base.modeOf(path);
  }

  private peekAtPlanned(path: string, maxBytes: number): Uint8Array | undefined {
    const planned = this.changed.get(path)?.planned;
    return planned?.shape.kind === 'file' ? gathered(planned.content, maxBytes).bytes : undefined;
  }

  private isRemoved(path: string): boolean {
    return this.changed.has(path) && !this.entry(path);
  }
}
