import { readdirSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { sole } from '../core/collections.ts';
import { HOME, nameOf, parentOf } from '../core/paths.ts';
import { PROJECT, type Roots } from '../core/plan/plan.ts';
import { askingKind } from '../core/recording.ts';
import { inRoots } from '../core/snapshot/home.ts';
import { PathIndex } from '../core/snapshot/path-index.ts';
import { isFolder, statsIfAny } from '../core/stats.ts';
import { homeOf, hostFolderOf, MOVED_FOLDERS, memoryFolderOf, USER_PLACES } from '../formats/hosts/user-files.ts';
import { mainCheckoutOf } from './checkouts.ts';

const LONGEST_PROJECT_NAME = 200;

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
export function listUserFiles(roots: Roots, project: string, env: NodeJS.ProcessEnv = process.env): PathIndex {
  const files: string[] = [];
  /** `above` holds the real folders on the way here, so that a loop of links ends. */
  function visit(name: string, file: string, above: string[]): void {
    if (!askingKind(file, () => isFolder(file))) return void files.push(name);
    const real = realpathSync.native(file);
    if (above.some((folder) => `${folder}${sep}`.startsWith(join(real, sep)))) return;
    const names = readdirSync(file).filter((inner) => inner !== '.git' && inner !== 'node_modules');
    for (const inner of names) visit(`${name}/${inner}`, join(file, inner), [...above, real]);
  }
  for (const name of Object.keys(roots).length > 0 ? [...USER_PLACES, ...memoryFolders(roots, project, env)] : []) {
    const file = onDisk(roots, name);
    if (file !== undefined && askingKind(file, () => statsIfAny(file))) visit(name, file, []);
  }
  return new PathIndex(files);
}

/** Claude Code can be told the project's name. It cuts a long one and adds a hash, which it does not document. */
function memoryFolders(roots: Roots, project: string, env: NodeJS.ProcessEnv): string[] {
  const usual = memoryFolderOf(mainCheckoutOf(project));
  const [projects, name] = [parentOf(parentOf(usual)), nameOf(parentOf(usual))];
  const given = env.CLAUDE_CONFIG_DIR && /^[\w-]{1,64}$/.exec(env.CLAUDE_CODE_PROJECT_DIR_NAME ?? '')?.[0];
  if (given) return [`${projects}/${given}/memory`];
  if (name.length <= LONGEST_PROJECT_NAME) return [usual];
  const folder = onDisk(roots, projects);
  const names = folder !== undefined && isFolder(folder) ? readdirSync(folder) : [];
  const cut = sole(names.filter((one) => one.startsWith(name.slice(0, LONGEST_PROJECT_NAME))));
  return cut === undefined ? [] : [`${projects}/${cut}/memory`];
}

function onDisk(roots: Roots, name: string): string | undefined {
  const { root, path } = inRoots(roots, { root: PROJECT, path: name });
  const folder = roots[root];
  return folder && join(folder, path);
}
