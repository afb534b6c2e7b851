import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { UserError } from '../core/errors.ts';
import { isFolder } from '../core/stats.ts';
import { openRepository, type Repository } from '../system/git/repository.ts';
import { below } from '../system/machine.ts';

export interface Root {
  root: string;
  /** The given paths, relative to the root. */
  paths: string[];
  /** Or the reason why there is none. */
  repository: Repository | string;
}

/** The repository that holds the paths, else the folder. With `mustExist` off, the paths may belong to another commit. */
export async function findRoot(
  cwd: string,
  paths: string[] = [],
  env?: NodeJS.ProcessEnv,
  mustExist = true,
): Promise<Root> {
  if (!isFolder(cwd))
    throw new UserError(`There is no folder ${cwd}.`, {
      code: 'no-such-path',
      hint: 'Check the spelling of that path.',
    });
  const here = realpathSync.native(cwd);
  const targets = paths.map((path) => realTarget(here, path, mustExist));
  const [first = here] = targets;
  const start = nearestFolder(first);

  const repository = await openRepository(start, env);
  let root =
    typeof repository !== 'string'
      ? repository.git.folder
      : targets.every((target) => isWithin(target, here))
        ? here
        : start;
  if (typeof repository === 'string')
    while (!targets.every((target) => isWithin(target, root)) && dirname(root) !== root) root = dirname(root);
  const outside = paths.find((_, at) => !isWithin(targets[at] ?? root, root));
  if (outside !== undefined) {
    throw new UserError(`${outside} is outside ${root}, which holds ${paths[0]}.`, {
      code: 'outside-project',
      hint: 'Check one repository at a time.',
    });
  }
  return { root, repository, paths: targets.map((target) => below(root, target) ?? '') };
}

/** A link to a file keeps its own name: it belongs to the project that holds it. */
function realTarget(cwd: string, path: string, mustExist: boolean): string {
  const target = resolve(cwd, path);
  try {
    const real = realpathSync.native(target);
    return isFolder(real) ? real : join(realpathSync.native(dirname(target)), basename(target));
  } catch (cause) {
    // The folders above it may be links, as /tmp is on macOS.
    const folder = nearestFolder(target);
    if (!mustExist && isFolder(folder)) return join(realpathSync.native(folder), relative(folder, target));
    throw new UserError(`${path} does not exist, or is a link that leads nowhere.`, {
      code: 'no-such-path',
      hint: 'Name a file or folder, or leave it out to check the whole project.',
      cause,
    });
  }
}

/** On Windows, even the top of a path may be missing. */
export function nearestFolder(path: string): string {
  return isFolder(path) || dirname(path) === path ? path : nearestFolder(dirname(path));
}

function isWithin(path: string, folder: string): boolean {
  return below(folder, path) !== undefined;
}
