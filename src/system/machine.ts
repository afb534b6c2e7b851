import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative, sep } from 'node:path';
import type { Machine } from '../core/check.ts';
import { memoByName } from '../core/memo.ts';
import { HOME } from '../core/paths.ts';
import { statsIfAny } from '../core/stats.ts';

const IS_WINDOWS = process.platform === 'win32';

export function thisMachine(root: string, env: NodeJS.ProcessEnv): Machine {
  const home = (IS_WINDOWS && env.USERPROFILE) || env.HOME;
  return {
    hasProgram: memoByName((name) => findProgram(name, foldersOnPath(env), env) !== undefined),
    hasPath: (path) => existsSync(join(root, path)),
    hasSpaceInRoot: root.includes(' '),
    nameFor(absolute) {
      if (!isAbsolute(absolute)) return undefined;
      const inHome = home ? below(home, absolute) : undefined;
      return below(root, absolute) ?? (inHome === undefined ? undefined : inHome ? `${HOME}/${inHome}` : HOME);
    },
  };
}

export function foldersOnPath(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? env.Path ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

export function findProgram(name: string, folders: string[], env: NodeJS.ProcessEnv): string | undefined {
  const endings = IS_WINDOWS ? [...(env.PATHEXT ?? '.EXE;.CMD;.BAT').split(';'), ''] : [''];
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).find(isProgram);
}

/** The path from `folder` to what lies in it, with forward slashes. Undefined for what lies outside. */
export function below(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  const segments = inner.split(sep);
  return segments[0] === '..' || isAbsolute(inner) ? undefined : segments.join('/');
}

export function isProgram(path: string): boolean {
  const stats = statsIfAny(path);
  return stats?.isFile() === true && (IS_WINDOWS || (stats.mode & 0o111) !== 0);
}
