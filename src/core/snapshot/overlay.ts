import { appended, type Content, contentOf, edited, without } from '../apply/content.ts';
import { impossible, outdated, wouldOverwrite } from '../apply/refusals.ts';
import { unique } from '../collections.ts';
import { lazy } from '../memo.ts';
import { childOf, foldersUpFrom, isInside, nameOf, parentOf } from '../paths.ts';
import { type Operation, PROJECT } from '../plan/plan.ts';
import { bytesIfRead } from '../text/text-file.ts';
import { locate } from './locate.ts';
import { PathIndex } from './path-index.ts';
import { type Entry, fileTooLarge, type Snapshot, streamOf } from './snapshot.ts';

interface Planned {
  entry: Entry;
  /** The bytes of a file, or the path that has them in the base. */
  source: Content | string;
}

/** The project as these operations would leave it. Other roots are not part of a snapshot. */
export async function overlay(base: Snapshot, operations: Operation[]): Promise<Snapshot> {
  const result = new Overlay(base);
  for (const operation of operations) await result.perform(operation);
  return result;
}

class Overlay implements Snapshot {
  private readonly base: Snapshot;
  /** Undefined marks what was removed. */
  private readonly planned = new Map<string, Planned | undefined>();
  private readonly edits = new Map<string, Content>();
  private readonly modes = new Map<string, number | undefined>();
  private readonly index = lazy(() => (this.planned.size === 0 ? this.base.paths : new PathIndex(this.filesUnder(''))));

  constructor(base: Snapshot) {
    this.base = base;
  }

  get paths(): PathIndex {
    return this.index();
  }

  entry(path: string): Entry | undefined {
    if (this.planned.has(path)) return this.planned.get(path)?.entry;
    const isHidden = this.planned.size > 0 && foldersUpFrom(path).some((folder) => this.planned.has(folder));
    return isHidden ? undefined : this.base.entry(path);
  }

  list(folder: string): string[] {
    const added = [...this.planned.keys()].filter((path) => parentOf(path) === folder);
    return unique([...this.base.list(folder), ...added]).filter((path) => this.entry(path));
  }

  async read(path: string, maxBytes: number): Promise<Uint8Array> {
    if (this.planned.has(path) && !this.entry(path)) throw outdated(path, 'is removed by this plan');
    const source = this.sourceOf(path);
    if (typeof source === 'string') return this.base.read(source, maxBytes);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for (const chunk of source()) {
      size += chunk.length;
      if (size <= maxBytes) chunks.push(chunk);
    }
    if (size > maxBytes) throw fileTooLarge(path, size, maxBytes);
    return Buffer.concat(chunks);
  }

  stream(path: string): Content | undefined {
    const source = this.sourceOf(path);
    return typeof source === 'string' ? this.base.stream?.(source) : source;
  }

  modeOf(path: string): number | undefined {
    return this.modes.has(path) ? this.modes.get(path) : this.base.modeOf(path);
  }

  async perform(operation: Operation): Promise<void> {
    const { op, root, path } = operation;
    const to = 'to' in operation && operation.to.root === PROJECT ? operation.to.path : undefined;
    if (root !== PROJECT) {
      if (to !== undefined) throw impossible(to, `cannot be previewed, as it comes from "${root}"`);
    } else if ('link' in operation) {
      this.add(path, { entry: { kind: 'link', target: operation.link }, source: '' });
    } else if (op === 'create' || (op === 'append' && !locate(this, path))) {
      this.add(
        path,
        { entry: { kind: 'file' }, source: contentOf(operation.content) },
        op === 'create' ? operation.mode : undefined,
      );
    } else if (op === 'edit' || op === 'append') {
      const file = this.existing(this.followed(path));
      if (this.entry(file)?.kind !== 'file') throw outdated(path, 'is no file');
      const source = this.sourceOf(file);
      const asRead = typeof source === 'string' ? await bytesIfRead(this.base, source) : undefined;
      const before = asRead ? contentOf(asRead) : await streamOf(this, file);
      const after =
        op === 'edit'
          ? edited(path, without(path, before, operation.cuts), operation.edits)
          : appended(before, operation.content);
      // What may be a huge log stays a recipe. Edits are carried out now, so that one which does not fit fails here.
      this.edits.set(file, op === 'edit' && !operation.cuts ? contentOf(Buffer.concat([...after()])) : after);
    } else if (op === 'chmod') {
      this.modes.set(this.followed(path), operation.mode);
    } else {
      const from = this.existing(op === 'copy' ? this.followed(path) : this.itself(path));
      const paths = this.entry(from)?.kind === 'folder' ? [from, ...this.filesUnder(from)] : [from];
      for (const source of paths) {
        const entry = this.entry(source);
        if (entry && to !== undefined)
          this.add(to + source.slice(from.length), { entry, source: this.sourceOf(source) }, this.modeOf(source));
      }
      if (op !== 'copy') this.remove(from, paths);
    }
  }

  private add(path: string, planned: Planned, mode?: number): void {
    if (!locate(this, parentOf(path))) this.add(parentOf(path), { entry: { kind: 'folder' }, source: '' });
    const target = this.itself(path);
    if (this.entry(target)) throw wouldOverwrite(path);
    this.edits.delete(target);
    this.modes.set(target, mode);
    this.planned.set(target, planned);
  }

  private remove(top: string, files: string[]): void {
    for (const path of files.flatMap(foldersUpFrom)) if (isInside(path, top)) this.planned.set(path, undefined);
  }

  private sourceOf(path: string): Content | string {
    return this.edits.get(path) ?? this.planned.get(path)?.source ?? path;
  }

  private filesUnder(folder: string): string[] {
    const kept = this.base.paths.filesUnder(folder).filter((path) => !this.planned.has(path));
    const added = [...this.planned].filter(([path, it]) => it && it.entry.kind !== 'folder' && isInside(path, folder));
    return [...kept, ...added.map(([path]) => path)];
  }

  private followed(path: string): string {
    return locate(this, path)?.path ?? path;
  }

  private itself(path: string): string {
    return childOf(this.followed(parentOf(path)), nameOf(path));
  }

  private existing(path: string): string {
    if (!this.entry(path)) throw outdated(path, 'does not exist');
    return path;
  }
}
