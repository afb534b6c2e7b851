// Where git keeps a working tree's state, and which of those files an answer depends on.

import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { isFolder, statsIfAny } from '../../../core/stats.ts';

/** Git is soon quicker to ask than so many are to stamp. */
const MOST_REFS = 500;
const SYMBOLIC = /^ref:\s*(\S+)/;

export interface Layout {
  root: string;
  /** Has `HEAD` and the index. */
  own: string;
  /** Has the settings and the refs that all worktrees share. */
  common: string;
}

/** Undefined unless `root` has a repository, on a file system where the times of a folder move with its names. */
export function layoutOf(root: string): Layout | undefined {
  const dotGit = join(root, '.git');
  const own = isFolder(dotGit) ? dotGit : folderNamedIn(dotGit, root);
  if (own === undefined) return undefined;
  const [top, folder, index] = [root, own, join(own, 'index')].map(statsIfAny);
  // Git writes an index under another name, and then renames it.
  const hasMoved = folder && index && folder.mtimeMs >= index.mtimeMs && folder.dev === top?.dev;
  return hasMoved ? { root, own, common: folderNamedIn(join(own, 'commondir'), own) ?? own } : undefined;
}

/** Each file in which git may look for a name such as `main`, and those of the refs that it leads to. */
export function filesOfRef({ own, common }: Layout, name: string): string[] {
  const prefixes = ['', 'refs/', 'refs/tags/', 'refs/heads/', 'refs/remotes/'];
  const refs = new Set([...prefixes.map((prefix) => prefix + name), `refs/remotes/${name}/HEAD`]);
  const files = new Set([join(common, 'packed-refs'), join(common, 'shallow')]);
  for (const ref of refs) {
    for (const file of new Set([join(own, ref), join(common, ref)])) {
      files.add(file);
      const target = SYMBOLIC.exec(textIfAny(file) ?? '')?.[1];
      if (target !== undefined) refs.add(target);
    }
  }
  return [...files];
}

/** With their folders. Undefined if they are many. */
export function filesOfAllRefs({ own, common }: Layout): string[] | undefined {
  const paths = new Set([join(own, 'HEAD'), join(common, 'packed-refs'), join(own, 'refs'), join(common, 'refs')]);
  for (const path of paths) {
    if (isFolder(path)) for (const name of fs.readdirSync(path)) paths.add(join(path, name));
    if (paths.size > MOST_REFS) return undefined;
  }
  return [...paths];
}

function folderNamedIn(file: string, from: string): string | undefined {
  const path = textIfAny(file)?.replace(/^gitdir: |[\r\n]+$/g, '');
  return path === undefined ? undefined : resolve(from, path);
}

function textIfAny(file: string): string | undefined {
  return statsIfAny(file)?.isFile() ? fs.readFileSync(file, 'utf8') : undefined;
}
