import { groupBy } from '../collections.ts';
import { lazy, memo, memoByName } from '../memo.ts';
import { childOf, extensionOf, looseNameOf, nameOf, parentOf, stemOf } from '../paths.ts';
import { noteAsked, noteEveryPath, noteNamePattern, notePathPattern, searching } from '../recording.ts';
import type { PathQuestion } from '../sought.ts';
import { literal } from '../text/pattern.ts';

const MOST_COMPARED = 32;

/** A path and its key must have the same `looseNameOf`, since the cache notes the question under that. */
type KeyOf = (path: string) => string;

const grouped = memo((paths: readonly string[]) => memo((keyOf: KeyOf) => groupBy(paths, keyOf)));

/** A set of file paths, the folders that they imply, and fast ways to look among them. */
export class PathIndex {
  private readonly all: readonly string[];
  private readonly isWatched: boolean;
  private readonly fileSet: Set<string>;
  private readonly childrenByFolder = new Map<string, string[]>([['', []]]);
  private readonly byName = lazy(() => groupBy([...this.all, ...this.childrenByFolder.keys()], nameOf));
  private readonly byPattern = memo((pattern: RegExp) => this.all.filter((path) => pattern.test(path)));
  private readonly byLongerEnding = memoByName(
    (ending): Map<string, string[]> =>
      groupBy(this.withEnding(ending), (path) => path.slice(path.slice(0, -ending.length - 1).lastIndexOf('/') + 1)),
  );

  /** The paths of a snapshot are watched: a kept result outlives a new file that is in no answer of theirs. */
  constructor(files: Iterable<string>, { isWatched = false } = {}) {
    this.fileSet = new Set(files);
    this.all = [...this.fileSet];
    this.isWatched = isWatched;
    for (const file of this.all) this.add(file);
  }

  /** A folder comes before those in it, so that a new file leaves the order of the others as it was. */
  private add(path: string): void {
    const folder = parentOf(path);
    const siblings = this.childrenByFolder.get(folder);
    if (siblings) siblings.push(path);
    else {
      this.add(folder);
      this.childrenByFolder.set(folder, [path]);
    }
  }

  private note(question: PathQuestion, subject: string): void {
    if (this.isWatched) noteAsked(question, subject);
  }

  get size(): number {
    return this.fileSet.size;
  }

  /** After this, any new file ends a kept result. So a default check asks a narrower question, or is `searching`. */
  get files(): readonly string[] {
    if (this.isWatched) noteEveryPath();
    return this.all;
  }

  get folders(): string[] {
    if (this.isWatched) noteEveryPath();
    return [...this.childrenByFolder.keys()];
  }

  /** The files whose paths match. The cache stores the pattern as it stands, so it must quote no instruction. */
  matching(pattern: RegExp): readonly string[] {
    if (this.isWatched) notePathPattern(pattern);
    return this.byPattern(pattern);
  }

  /** The same for their names. */
  withName(pattern: RegExp): string[] {
    if (this.isWatched) noteNamePattern(pattern);
    return this.all.filter((path) => pattern.test(nameOf(path)));
  }

  /** No new file takes a match away, so once there is one, a kept result rests on that alone. */
  hasFileThat(matches: (path: string) => boolean): boolean {
    const found = this.all.find(matches);
    if (found === undefined && this.isWatched) noteEveryPath();
    return found !== undefined && this.hasFile(found);
  }

  hasFile(path: string): boolean {
    this.note('at', path);
    return this.fileSet.has(path);
  }

  hasFolder(path: string): boolean {
    this.note('at', path);
    return this.childrenByFolder.has(path);
  }

  has(path: string): boolean {
    return this.hasFile(path) || this.childrenByFolder.has(path);
  }

  /** Those of the files at any depth in a folder. */
  readonly extensionsUnder = memoByName((folder): ReadonlySet<string> => {
    const files = searching(() => this.filesUnder(folder));
    const samples = new Map(files.map((path) => [extensionOf(path), path]));
    // Only a file with another extension changes the answer, for as long as these are there.
    for (const path of samples.values()) this.note('at', path);
    const known = [...samples.keys()].filter(Boolean).map(literal).join('|') || '/';
    if (this.isWatched) notePathPattern(new RegExp(`^${literal(childOf(folder, ''))}(?!.*[^/]\\.(?:${known})$)`, 's'));
    return new Set(samples.keys());
  });

  /** Full paths of the files and folders directly in a folder. */
  children(folder: string): readonly string[] {
    this.note('in', folder);
    return this.childrenByFolder.get(folder) ?? [];
  }

  /** The names directly in a folder, those of folders with a final `/`. */
  namesIn(folder: string): string[] {
    return this.children(folder).map((path) => nameOf(path) + (this.childrenByFolder.has(path) ? '/' : ''));
  }

  /** The files and folders directly in a folder that have this key. */
  childrenBy(folder: string, keyOf: KeyOf, key: string): readonly string[] {
    this.note('near', childOf(folder, looseNameOf(key)));
    const children = this.childrenByFolder.get(folder);
    return (children && grouped(children)(keyOf).get(key)) ?? [];
  }

  /** The files of a folder that have this name once their extension is left out. */
  withStem(folder: string, stem: string): string[] {
    return this.childrenBy(folder, stemOf, stem).filter((path) => this.fileSet.has(path));
  }

  filesUnder(folder: string): string[] {
    this.note('under', folder);
    const files = new Set<string>();
    const pending = [folder];
    for (const current of pending) {
      for (const child of this.childrenByFolder.get(current) ?? []) {
        if (this.fileSet.has(child)) files.add(child);
        if (this.childrenByFolder.has(child)) pending.push(child);
      }
    }
    return [...files];
  }

  /** Files and folders with this last segment. */
  named(name: string): readonly string[] {
    this.note('ending', name);
    return this.byName().get(name) ?? [];
  }

  /** The files of any folder that have this key. */
  filesBy(keyOf: KeyOf, key: string): readonly string[] {
    this.note('like', looseNameOf(key));
    return grouped(this.all)(keyOf).get(key) ?? [];
  }

  /** Files and folders whose last segments are `tail`. */
  endingWith(tail: string): readonly string[] {
    this.note('ending', tail);
    return this.withEnding(tail);
  }

  private withEnding(tail: string): readonly string[] {
    let ending = nameOf(tail);
    let paths: readonly string[] = this.byName().get(ending) ?? [];
    // A large repository has thousands of `src` folders, and as many questions about them.
    while (paths.length > MOST_COMPARED && ending !== tail) {
      const longer = tail.slice(tail.slice(0, -ending.length - 1).lastIndexOf('/') + 1);
      paths = this.byLongerEnding(ending).get(longer) ?? [];
      ending = longer;
    }
    return ending === tail ? paths : paths.filter((path) => path === tail || path.endsWith(`/${tail}`));
  }
}
