// How Windows starts what is not an executable.

import { dirname, join } from 'node:path';
import { findProgram, foldersOnPath } from '../machine.ts';

/** Their `bash` starts a Linux machine, which has other paths and programs. */
const SYSTEM_FOLDER = /[\\/](?:System32|WindowsApps)[\\/]*$/i;

/** The installer puts only Git's `cmd` folder on PATH. Its Bash is in `bin`, beside that. */
export function shellFolders(env: NodeJS.ProcessEnv): string[] {
  const folders = foldersOnPath(env).filter((folder) => !SYSTEM_FOLDER.test(folder));
  const git = findProgram('git', folders, env);
  return git === undefined ? folders : [...folders, join(dirname(git), '../bin')];
}

/** Arguments for cmd.exe, to be passed on as they are. It takes off the outer quotes, and reads the rest as typed. */
export function cmdArguments(line: string): string[] {
  return ['/d', '/e:on', '/v:off', '/s', '/c', `"${line}"`];
}

/**
 * Each word reaches the program behind the batch file as it is. A doubled quote keeps cmd.exe inside the quotes, and
 * `%cd:~,%`, which is empty, keeps it from finding a variable. Undefined for a line break, where it would stop reading.
 */
export function batchLine(file: string, args: string[]): string | undefined {
  if (args.some((word) => /[\r\n]/.test(word))) return undefined;
  const escaped = (word: string): string =>
    word
      .replace(/\\+(?="|$)/g, '$&$&')
      .replaceAll('"', '""')
      .replaceAll('%', '%%cd:~,%');
  return [file, ...args].map((word) => `"${escaped(word)}"`).join(' ');
}
