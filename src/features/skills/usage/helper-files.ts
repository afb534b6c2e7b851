// Files that no host loads, but that a hook or a skill leads to.

import { sep } from 'node:path';
import { unique } from '../../../core/collections.ts';
import { HOME, joinPath, nameOf } from '../../../core/paths.ts';
import { listFolder, locate } from '../../../core/snapshot/locate.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import type { Personal } from '../../../core/usage.ts';

const MOST_DEPTH = 3;
const TEXT = /\.(?:mdx?|txt|sh|bash|py|[cm]?[jt]s|rb|ps1)\b/;

/** The files that a hook's command names. `home` is the folder that it starts in, or its plugin's root. */
export function scriptsIn(snapshot: Snapshot, personal: Personal, command: string, home: string): string[] {
  const words = command
    .replaceAll(personal.absolute('') + sep, './')
    .replaceAll(personal.absolute(HOME) + sep, '~/')
    .replace(/["']/g, '')
    .replace(/\$\{?HOME\}?\//g, '~/')
    .replace(/\$(?:\{[^}]*\}|\([^)]*\)|\w+)\//g, './')
    .split(/[\s;&|()<>=]+/);
  // The user's own hooks start in the project too.
  const paths = words
    .filter((word) => /^[^/].*[./]/.test(word))
    .flatMap((word) => joinPath(home === HOME || word.startsWith('~/') ? '' : home, word) ?? []);
  return unique(paths).filter((path) => locate(snapshot, path)?.kind === 'file');
}

/** The pages and scripts in a skill's folder that its text names. */
export function pagesIn(snapshot: Snapshot, folder: string, text: string, depth = 1): string[] {
  if (depth > MOST_DEPTH || !TEXT.test(text)) return [];
  return listFolder(snapshot, folder).flatMap((path) => {
    if (text.includes(`${nameOf(path)}/`)) return pagesIn(snapshot, path, text, depth + 1);
    return TEXT.test(nameOf(path)) && text.includes(nameOf(path)) ? path : [];
  });
}
