import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { errnoOf } from '../../core/errors.ts';
import { childOf, nameOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { below } from '../machine.ts';
import { copyFile, copyLink, type Mirror, targetOf } from './copy-tree.ts';

const MOST_BYTES = 256 * 1024 * 1024;
/** What a file costs beside its content, so that very many small ones reach the limit too. */
const BYTES_PER_ENTRY = 8 * 1024;

export interface Unlisted {
  /** The outermost files and folders, of those that have content. */
  copied: string[];
  /** Too large, unreadable, or a link out of the project. A folder that is tagged as a cache is not named. */
  leftOut: string[];
  /** Every file and link that was copied. */
  files: string[];
}

interface Tree {
  top: string;
  entries: { path: string; stats: fs.Stats }[];
  bytes: number;
}

/** Copies what git ignores, and submodules, the smallest first. `isThere` tells what the copy has already. */
export function copyUnlisted(project: Mirror, paths: PathIndex, isThere: (path: string) => boolean): Unlisted {
  const trees = [...new Set(['', ...paths.folders])]
    .filter((folder) => fs.existsSync(join(project.root, folder)))
    .flatMap((folder) => childrenOf(project, folder))
    .filter((path) => !paths.hasFolder(path) && !isThere(path))
    .map((top) => measure(project, top))
    .sort((a, b) => a.bytes - b.bytes);
  const result: Unlisted = { copied: [], leftOut: [], files: [] };
  let room = MOST_BYTES;
  for (const { top, entries, bytes } of trees) {
    if (bytes > room) {
      if (!fs.existsSync(join(project.root, top, 'CACHEDIR.TAG'))) result.leftOut.push(top);
      continue;
    }
    room -= bytes;
    const before = result.files.length;
    for (const { path, stats } of entries.filter((entry) => !isThere(entry.path))) {
      if (!copyEntry(project, path, stats)) result.leftOut.push(path);
      else if (!stats.isDirectory()) result.files.push(path);
    }
    if (result.files.length > before) result.copied.push(top);
  }
  return { ...result, copied: result.copied.sort(), leftOut: result.leftOut.sort() };
}

/** A `.git` can name the real repository, and the temporary folder can lie in the project. */
function childrenOf({ root, folder }: Mirror, parent: string): string[] {
  return fs
    .readdirSync(join(root, parent))
    .map((name) => childOf(parent, name))
    .filter((path) => nameOf(path) !== '.git' && join(root, path) !== folder);
}

/** Stops at the limit. */
function measure(project: Mirror, top: string): Tree {
  const tree: Tree = { top, entries: [], bytes: 0 };
  const pending = [top];
  try {
    for (const path of pending) {
      const stats = fs.lstatSync(join(project.root, path), { throwIfNoEntry: false });
      if (!stats || !(stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) continue;
      tree.entries.push({ path, stats });
      tree.bytes += stats.size + BYTES_PER_ENTRY;
      if (tree.bytes > MOST_BYTES) break;
      if (stats.isDirectory()) for (const child of childrenOf(project, path)) pending.push(child);
    }
    return tree;
  } catch (error) {
    if (errnoOf(error) === undefined) throw error;
    return { ...tree, bytes: MOST_BYTES + 1 };
  }
}

function copyEntry(project: Mirror, path: string, stats: fs.Stats): boolean {
  const [from, to] = [join(project.root, path), join(project.folder, path)];
  try {
    fs.mkdirSync(stats.isDirectory() ? to : dirname(to), { recursive: true });
    if (stats.isFile()) copyFile(from, to, project);
    if (!stats.isSymbolicLink()) return true;
    if (below(project.root, targetOf(from)) !== undefined) copyLink(from, to, [project]);
    // A program might write through a link, so a file outside is copied in its place.
    else if (fs.statSync(from).isFile() && fs.statSync(from).size <= MOST_BYTES) copyFile(from, to, project);
    else return false;
    return true;
  } catch (error) {
    if (errnoOf(error) === undefined || errnoOf(error) === 'ENOSPC') throw error;
    return false;
  }
}
