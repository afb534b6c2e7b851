import { resolve, sep } from 'node:path';
import type { BaseFiles, Item } from '../apply/base-files.ts';
import { twinFinder } from '../apply/twins.ts';
import { WriteScope } from '../apply/write-scope.ts';
import { type Content, contentOf } from '../content.ts';
import type { Shape } from '../journal/change.ts';
import { nameOf } from '../paths.ts';
import { PROJECT } from '../plan/plan.ts';
import { bytesIfRead } from '../text/text-file.ts';
import { type Snapshot, streamOf } from './snapshot.ts';

/** A snapshot knows no owners, and on Windows no modes. */
const UNKNOWN = { mode: 0, uid: 0, gid: 0 };
export const OPAQUE: Shape = { kind: 'folder', ...UNKNOWN };

/** Shows a snapshot to the applier, under an absolute path that no link can point to. */
export class SnapshotFiles implements BaseFiles {
  private readonly top = resolve('/\0');
  private readonly contents = new Map<string, Content>();
  readonly writeScope = new WriteScope({ [PROJECT]: this.top }, undefined, (folder) => folder);
  readonly twinsOf = twinFinder((folder) => this.namesIn(folder));

  constructor(private readonly snapshot: Snapshot) {}

  /** Content is fetched ahead, since a snapshot may have to ask git for it. */
  async load(file: string): Promise<void> {
    if (this.contents.has(file)) return;
    const path = this.pathOf(file);
    const asRead = await bytesIfRead(this.snapshot, path);
    this.contents.set(file, asRead ? contentOf(asRead) : await streamOf(this.snapshot, path));
  }

  itemAt(file: string): Item | undefined {
    const path = this.pathOf(file);
    const entry = this.snapshot.entry(path);
    if (!entry) return undefined;
    if (entry.kind !== 'file')
      return { shape: entry.kind === 'opaque' ? OPAQUE : { ...UNKNOWN, ...entry }, content: contentOf() };
    const shape = { ...UNKNOWN, kind: 'file', size: 0, mode: this.snapshot.modeOf(path) ?? UNKNOWN.mode } as const;
    return { shape, content: () => this.contents.get(file)?.() ?? [] };
  }

  namesIn(folder: string): string[] {
    const path = this.pathOf(folder);
    return this.snapshot.entry(path)?.kind === 'folder' ? this.snapshot.list(path).map(nameOf) : [];
  }

  private pathOf(file: string): string {
    return file.slice(this.top.length + 1).replaceAll(sep, '/');
  }
}
