import { addTo, groupBy } from '../collections.ts';
import { lazy, memoByName } from '../memo.ts';
import { extensionOf, nameOf, parentOf, stemOf } from '../paths.ts';

const MOST_COMPARED = 32;

/** A set of file paths, the folders that they imply, and fast ways to look among them. */
export class PathIndex {
  readonly files: readonly string[];
  private readonly fileSet: Set<string>;
  private readonly childrenByFolder = new Map<string, string[]>([['', []]]);
  private readonly byName = lazy(() => groupBy([...this.files, ...this.childrenByFolder.keys()], nameOf));
  private readonly byStem = memoByName((folder) =>
    groupBy(
      this.children(folder).filter((path) => this.hasFile(path)),
      stemOf,
    ),
  );
  private readonly byLongerEnding = memoByName(
    (ending): Map<string, string[]> =>
      groupBy(this.endingWith(ending), (path) => path.slice(path.slice(0, -ending.length - 1).lastIndexOf('/') + 1)),
  );
  private readonly extensions = lazy(() => new Set(this.files.map(extensionOf)));

  constructor(files: Iterable<string>) {
    this.fileSet = new Set(files);
    this.files = [...this.fileSet];
    for (const file of this.files) {
      let isNew = true;
      for (let path = file; isNew; path = parentOf(path)) {
        const folder = parentOf(path);
        isNew = !this.childrenByFolder.has(folder);
        addTo(this.childrenByFolder, folder, path);
      }
    }
  }

  get size(): number {
    return this.fileSet.size;
  }

  get folders(): string[] {
    return [...this.childrenByFolder.keys()];
  }

  hasFile(path: string): boolean {
    return this.fileSet.has(path);
  }

  hasFolder(path: string): boolean {
    return this.childrenByFolder.has(path);
  }

  has(path: string): boolean {
    return this.hasFile(path) || this.hasFolder(path);
  }

  hasExtension(extension: string): boolean {
    return this.extensions().has(extension);
  }

  /** Full paths of the files and folders directly in a folder. */
  children(folder: string): readonly string[] {
    return this.childrenByFolder.get(folder) ?? [];
  }

  /** The names directly in a folder, those of folders with a final `/`. */
  namesIn(folder: string): string[] {
    return this.children(folder).map((path) => nameOf(path) + (this.hasFolder(path) ? '/' : ''));
  }

  /** The files of a folder that have this name once their extension is left out. */
  withStem(folder: string, stem: string): string[] {
    return this.byStem(folder).get(stem) ?? [];
  }

  filesUnder(folder: string): string[] {
    const files = new Set<string>();
    const pending = [folder];
    for (const current of pending) {
      for (const child of this.children(current)) {
        if (this.hasFile(child)) files.add(child);
        if (this.hasFolder(child)) pending.push(child);
      }
    }
    return [...files];
  }

  /** Files and folders with this last segment. */
  named(name: string): readonly string[] {
    return this.byName().get(name) ?? [];
  }

  /** Files and folders whose last segments are `tail`. */
  endingWith(tail: string): readonly string[] {
    let ending = nameOf(tail);
    let paths = this.named(ending);
    // A large repository has thousands of `src` folders, and as many questions about them.
    while (paths.length > MOST_COMPARED && ending !== tail) {
      const longer = tail.slice(tail.slice(0, -ending.length - 1).lastIndexOf('/') + 1);
      paths = this.byLongerEnding(ending).get(longer) ?? [];
      ending = longer;
    }
    return ending === tail ? paths : paths.filter((path) => path === tail || path.endsWith(`/${tail}`));
  }
}
