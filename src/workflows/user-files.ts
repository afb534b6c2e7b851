import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { HOME } from '../core/paths.ts';
import { PROJECT, type Roots } from '../core/plan/plan.ts';
import { inRoots } from '../core/snapshot/home.ts';
import { PathIndex } from '../core/snapshot/path-index.ts';
import { homeOf, hostFolderOf, MOVED_FOLDERS, memoryFolderOf, USER_PLACES } from '../formats/hosts/user-files.ts';
import { mainCheckoutOf } from './checkouts.ts';

const MAX_DEPTH = 8;

/** The user's folders that exist, by the names under which we show them. */
export function userRoots(env: NodeJS.ProcessEnv = process.env): Roots {
  const moved = Object.keys(MOVED_FOLDERS).map((name) => [name, hostFolderOf(name, env)] as const);
  return Object.fromEntries(
    [[HOME, homeOf(env)] as const, ...moved].flatMap(([name, folder]) =>
      isFolder(folder) ? [[name, realpathSync.native(folder)]] : [],
    ),
  );
}

/** By the names under which hosts find them, so a linked folder is listed at the link. */
export function listUserFiles(roots: Roots, project: string): PathIndex {
  const files: string[] = [];
  function visit(name: string, file: string, depth: number): void {
    if (!isFolder(file)) files.push(name);
    else if (depth < MAX_DEPTH) {
      const names = readdirSync(file).filter((inner) => inner !== '.git' && inner !== 'node_modules');
      for (const inner of names) visit(`${name}/${inner}`, join(file, inner), depth + 1);
    }
  }
  for (const name of Object.keys(roots).length > 0 ? [...USER_PLACES, memoryFolderOf(mainCheckoutOf(project))] : []) {
    const { root, path } = inRoots(roots, { root: PROJECT, path: name });
    const folder = roots[root];
    if (folder !== undefined && statsOf(join(folder, path))) visit(name, join(folder, path), 0);
  }
  return new PathIndex(files);
}

function statsOf(path: string): { isDirectory(): boolean } | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() === true;
}
