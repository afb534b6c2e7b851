import { unique } from '../../core/collections.ts';
import type { Past } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { isInside, joinPath, parentOf } from '../../core/paths.ts';
import { locate } from '../../core/snapshot/locate.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import type { Document } from '../../documents/document.ts';
import { basesOf, readingsFrom, tailOf } from '../../documents/references/bases.ts';
import { referencesByBlock } from '../../documents/references/extract.ts';
import type { Reference } from '../../documents/references/reference.ts';
import type { Usage } from '../../documents/references/usage.ts';
import type { Block } from '../../formats/markdown/markdown.ts';

/** A paragraph sets the scene with its first few paths. A path from a later one still passes, by its ending. */
const MOST_FOLDERS = 8;

/** The folders that a document's own text makes current: a tree's branch, a `cd`, a folder named just before. */
export class Surroundings {
  private readonly snapshot: Snapshot;
  private readonly past: Past;
  private readonly document: Document;

  constructor(snapshot: Snapshot, past: Past, document: Document) {
    this.snapshot = snapshot;
    this.past = past;
    this.document = document;
  }

  basesFor(reference: Reference, usage: Usage | undefined): string[] {
    if (reference.parent) return this.basesBelow(reference.parent);
    if (reference.path.startsWith('/')) return unique(['', ...this.document.homes]);
    const plain = basesOf(this.document);
    const { folder, lastFolder } = usage?.command ?? {};
    const entered = [folder, lastFolder].flatMap((cd) => (cd ? this.foldersNamed(cd, plain) : []));
    const { block } = reference;
    const nearby = [block, block.lead, block.lead?.lead, block.heading, block.heading?.heading].flatMap((near) =>
      near ? this.foldersIn(near) : [],
    );
    return unique([...entered, ...plain, ...nearby]);
  }

  /** A tree's top line is often the repository's own name. */
  private readonly basesBelow = memo((entry: Reference): string[] => {
    const bases = this.basesFor(entry, undefined);
    const folders = this.foldersNamed(entry.path, bases, entry.parent ? bases : ['']);
    const isTopLine = !entry.parent && referencesByBlock(this.document.markdown).get(entry.block)?.[0] === entry;
    if (!isTopLine) return folders;
    const isOutside = entry.path.startsWith('/') || (folders.length === 0 && entry.path.startsWith('.'));
    if (isOutside) return folders;
    const [, below] = /^[^/]+\/(.+)/.exec(entry.path) ?? [];
    if (below !== undefined) return folders.length > 0 ? folders : this.foldersNamed(below, bases);
    return unique([...folders, ...this.document.homes, '']);
  });

  /** The folders that a block names, and those of the files that it names. */
  private readonly foldersIn = memo((block: Block): string[] => {
    const references = block.kind === 'code' ? [] : (referencesByBlock(this.document.markdown).get(block) ?? []);
    const plain = basesOf(this.document);
    const folders = references
      .filter(({ path }) => path.includes('/'))
      .slice(0, MOST_FOLDERS)
      .flatMap(({ path }) => {
        const named = this.foldersNamed(path, plain);
        const above = parentOf(tailOf(path));
        return named.length > 0 || above === '' ? named : this.foldersNamed(above, plain);
      });
    return unique(folders).slice(0, MOST_FOLDERS);
  });

  /** Folders of today or of the past, from a base or else anywhere inside `within`. */
  private foldersNamed(written: string, bases: readonly string[], within: readonly string[] = ['']): string[] {
    const { snapshot, past } = this;
    const paths = readingsFrom(bases, written).map(({ path }) => path);
    const present = paths.flatMap((path) => {
      const found = locate(snapshot, path);
      return found && found.kind !== 'file' ? [found.path] : [];
    });
    if (present.length > 0) return unique(present);
    const tail = joinPath('', written) ?? '';
    const anywhere = [snapshot.paths, past.gone].map((index) =>
      index.endingWith(tail).filter((path) => index.hasFolder(path) && within.some((folder) => isInside(path, folder))),
    );
    const former = paths.filter((path) => past.gone.hasFolder(path));
    const [presentAnywhere = [], formerAnywhere = []] = anywhere;
    const likeliest = presentAnywhere.length + former.length > 0 ? [...presentAnywhere, ...former] : formerAnywhere;
    return unique(likeliest);
  }
}
