// The files that decide which git runs, which repository it finds, and with what settings.

import fs from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { foldersUpFrom } from '../../../core/paths.ts';
import { linkStatsIfAny } from '../../../core/stats.ts';
import { below, isProgram } from '../../machine.ts';
import type { Layout } from './layout.ts';

/** An entry of `git config -z --list --show-origin`. */
const SETTING = /(?:file:([^\0]*)|[^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g;
const NAMES_A_FILE = /^(?:include\.path|includeif\..*\.path|core\.excludesfile)$/;
/** With these, git's answers depend on more than we stamp. */
const UNUSUAL =
  /^(?:includeif\.(?!gitdir|hasconfig)|core\.(?:worktree|sparsecheckout)$|extensions\.(?!objectformat|partialclone|worktreeconfig))/;

/** Those outside any repository, whether they are there or not. Undefined if they cannot be told. */
export function filesOfMachine(env: NodeJS.ProcessEnv): string[] | undefined {
  const { HOME, XDG_CONFIG_HOME, GIT_CONFIG, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, PATH = '' } = env;
  if (process.platform === 'win32' || GIT_CONFIG !== undefined) return undefined;
  // Git is started in the folder of Node.
  const programs = PATH.split(delimiter).map((folder) => from(dirname(process.execPath), `${folder || '.'}/git`));
  const git = programs.find(isProgram);
  if (git === undefined) return undefined;
  const ofUser = XDG_CONFIG_HOME || `${HOME}/.config`;
  const files = [
    ...programs.slice(0, programs.indexOf(git) + 1),
    // The place of the system's settings is compiled into git. If they exist elsewhere, its list of settings shows that.
    ...['/', dirname(dirname(git)), dirname(dirname(fs.realpathSync.native(git)))].map((prefix) =>
      join(prefix, 'etc/gitconfig'),
    ),
    `${HOME}/.gitconfig`,
    `${ofUser}/git/config`,
    `${ofUser}/git/ignore`,
    ...[GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM].flatMap((file) => file || []),
  ];
  return files.every(isAbsolute) ? files : undefined;
}

/** Those that lead git from each of some folders to this repository. Undefined if one may lead to another. */
export function filesOfSearch({ root, own, common }: Layout, folders: string[]): string[] | undefined {
  const between = folders.flatMap((folder) => foldersUpFrom(below(root, folder) ?? '').slice(0, -1));
  const signs = between.flatMap((folder) => [join(root, folder, '.git'), join(root, folder, 'HEAD')]);
  return signs.some(linkStatsIfAny) ? undefined : [...signs, join(own, 'commondir'), join(common, 'config')];
}

/** Those that git has read, or that a setting names. Undefined if the settings are unusual. */
export function filesOfSettings({ root, own }: Layout, list: Buffer, env: NodeJS.ProcessEnv): string[] | undefined {
  const files = new Set([join(own, 'config.worktree')]);
  for (const [, origin, key = '', value = ''] of list.toString().matchAll(SETTING)) {
    const file = origin === undefined ? undefined : from(root, origin);
    if (file !== undefined) files.add(file);
    if (UNUSUAL.test(key)) return undefined;
    if (!NAMES_A_FILE.test(key) || value === '') continue;
    if (/^~(?!\/)|^%\(|^:\(|\uFFFD/.test(value)) return undefined;
    const folder = file !== undefined && key.startsWith('include') ? dirname(file) : root;
    files.add(value.startsWith('~/') ? `${env.HOME}${value.slice(1)}` : from(folder, value));
  }
  return [...files];
}

/** Not `resolve`, which would take `..` to undo a link. */
function from(folder: string, path: string): string {
  return isAbsolute(path) ? path : `${folder}/${path}`;
}
