import {
  closeSync,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  type Stats,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileContent } from '../apply/disk.ts';
import { errnoOf, messageOf, UserError } from '../errors.ts';
import { memoByName } from '../memo.ts';
import { childOf, foldName, nameOf, parentOf } from '../paths.ts';
import { noteAsked, searching } from '../recording.ts';
import { statsIfAny } from '../stats.ts';
import { TextFile } from '../text/text-file.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { PathIndex } from './path-index.ts';
import { peekAt } from './peek.ts';
import { type Entry, fileTooLarge, type Snapshot } from './snapshot.ts';
import { versionsIn } from './version.ts';

type Names = Map<string, Entry['kind']>;

const [FILE, FOLDER, OPAQUE]: [Entry, Entry, Entry] = [{ kind: 'file' }, { kind: 'folder' }, { kind: 'opaque' }];
const NO_NAMES: Names = new Map();
const FIRST_READ = Buffer.allocUnsafeSlow(64 * 1024);

export interface Listing {
  files: Iterable<string>;
  /** Submodules and nested repositories. */
  opaque: ReadonlySet<string>;
  /** Part of the project, though perhaps not checked out. */
  sparse: ReadonlySet<string>;
}

/** If it `isWatched`, `entry` and `list` note what they take from a folder, so that a kept result outlives other new names there. */
export function workingTree(root: string, { files, opaque, sparse }: Listing, { isWatched = true } = {}): Snapshot {
  const paths = new PathIndex(files, { isWatched });
  const sparsePaths = new PathIndex(sparse);
  const listing: typeof searching = isWatched ? searching : (work) => work();
  // Names come from the folder's listing and not from `stat`, so letter case counts on every file system.
  const namesIn = memoByName((folder): Names | undefined =>
    entry(folder)?.kind === 'folder' ? listing(() => asListed(readFolder(join(root, folder)), folder)) : NO_NAMES,
  );
  const linkAt = memoByName((path): Entry => ({ kind: 'link', target: readLink(join(root, path)) }));

  /** On macOS and Windows, git finds a file under its own spelling, which may differ in letter case or Unicode form. */
  function asListed(names: Names | undefined, folder: string): Names | undefined {
    const unseen = paths.children(folder).filter((path) => !names?.has(nameOf(path)) && !sparsePaths.has(path));
    if (!names || unseen.length === 0) return names;
    const spellings = new Map(unseen.map(nameOf).map((name) => [foldName(name), name]));
    const spell = (name: string): string =>
      (!paths.has(childOf(folder, name)) && spellings.get(foldName(name))) || name;
    return new Map([...names].map(([name, kind]) => [spell(name), kind]));
  }

  function entry(path: string): Entry | undefined {
    if (path === '') return FOLDER;
    if (isWatched) noteAsked('at', path);
    if (opaque.size > 0 && opaque.has(path)) return OPAQUE;
    const names = namesIn(parentOf(path));
    if (!names) return OPAQUE;
    const kind = names.get(nameOf(path));
    if (kind) return kind === 'file' ? FILE : kind === 'folder' ? FOLDER : kind === 'link' ? linkAt(path) : OPAQUE;
    if (sparse.size === 0 || names === NO_NAMES || !sparsePaths.has(path)) return undefined;
    return sparsePaths.hasFile(path) ? OPAQUE : FOLDER;
  }

  return {
    paths,
    entry,
    list(folder) {
      if (isWatched) noteAsked('in', folder);
      return [...(namesIn(folder)?.keys() ?? [])].map((name) => childOf(folder, name));
    },
    read: async (path, maxBytes) => readFile(root, path, maxBytes),
    stream: (path) => () => streamFile(root, path),
    timeOf: (path) => statsIfAny(`${root}/${path}`)?.mtimeMs,
    peek: (path, maxBytes) => peekAt(`${root}/${path}`, maxBytes),
    versionOf: versionsIn(root),
    modeOf: (path) => readMode(join(root, path)),
  };
}

/** For files that are asked for by name. Its `paths` are empty. */
export function unlistedTree(root: string): Snapshot {
  return workingTree(root, { files: [], opaque: new Set(), sparse: new Set() }, { isWatched: false });
}

/** The working tree of a folder that git cannot list for us. */
export function walkWorkingTree(root: string): Snapshot {
  const files: string[] = [];
  const opaque = new Set<string>();
  const rules = new IgnoreRules();
  const folders = [''];
  for (const folder of folders) {
    const names = readFolder(join(root, folder));
    if (!names || (folder !== '' && names.has('.git'))) {
      opaque.add(folder);
      continue;
    }
    const ignoreFile = childOf(folder, '.gitignore');
    if (names.get('.gitignore') === 'file') {
      rules.add(folder, new TextFile(ignoreFile, readFile(root, ignoreFile, IgnoreRules.MAX_BYTES)).text);
    }
    for (const [name, kind] of names) {
      const path = childOf(folder, name);
      if (name === '.git' || name === 'node_modules' || rules.ignores(path, kind === 'folder')) continue;
      (kind === 'folder' ? folders : files).push(path);
    }
  }
  return workingTree(root, { files, opaque, sparse: new Set() });
}

/** Undefined when the folder is there but unreadable. */
function readFolder(folder: string): Names | undefined {
  // Windows lists each reparse point as a link, and OneDrive makes one of every file.
  const verified = (found: Dirent): Dirent | Stats =>
    (process.platform === 'win32' &&
      found.isSymbolicLink() &&
      lstatSync(join(folder, found.name), { throwIfNoEntry: false })) ||
    found;
  try {
    return new Map(readdirSync(folder, { withFileTypes: true }).map((found) => [found.name, kindOf(verified(found))]));
  } catch (error) {
    return errnoOf(error) === 'ENOENT' ? new Map() : undefined;
  }
}

function kindOf(found: Dirent | Stats): Entry['kind'] {
  return found.isFile() ? 'file' : found.isDirectory() ? 'folder' : found.isSymbolicLink() ? 'link' : 'opaque';
}

function readLink(path: string): string {
  const target = readlinkSync(path);
  return process.platform === 'win32' ? target.replaceAll('\\', '/') : target;
}

function readMode(path: string): number | undefined {
  const mode = process.platform === 'win32' ? undefined : statsIfAny(path)?.mode;
  return mode === undefined ? undefined : mode & 0o7777;
}

function readFile(root: string, path: string, maxBytes: number): Uint8Array {
  let size: number;
  try {
    const descriptor = openSync(`${root}/${path}`, 'r');
    try {
      // Most files fit in one read, which spares asking for their size.
      const length = readSync(descriptor, FIRST_READ, 0, FIRST_READ.length, 0);
      size = length < FIRST_READ.length ? length : fstatSync(descriptor).size;
      if (size <= maxBytes)
        return length < FIRST_READ.length ? Buffer.from(FIRST_READ.subarray(0, length)) : readFileSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (cause) {
    throw unreadable(path, cause);
  }
  throw fileTooLarge(path, size, maxBytes);
}

/** It ends where the file did when the stream began, however fast a log grows. */
function* streamFile(root: string, path: string): Iterable<Uint8Array> {
  try {
    const file = join(root, path);
    yield* fileContent(file, statSync(file).size)();
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

function unreadable(path: string, cause: unknown): UserError {
  const [why, hint] =
    errnoOf(cause) !== 'ENOENT'
      ? [errnoOf(cause) ?? messageOf(cause), 'Check that you may read it.']
      : path.includes('\uFFFD')
        ? ['its name is not valid UTF-8', 'Rename it.']
        : ['it is no longer there', 'Run the command again.'];
  return new UserError(`${path} cannot be read: ${why}.`, { code: 'unreadable-file', hint, cause });
}
