// What every run must respect while a Twining server on the sqlite backend may be running.

import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { nameOf } from '../../core/paths.ts';

const IN_RECORDS = /^(.+)\/records\/(?:posts|decisions|graph\/entities|graph\/relations)(\/.*)?$/;
const RESTART =
  'A running Twining server sees these changes only after a restart or a commit, and until then may write a record back.';

/** The server applies deletions only for a kind whose folder exists. */
export function isKindFolder(root: string, path: string): boolean {
  return placeInRecords(root, path) === 'folder';
}

export function restartNotes(root: string, changed: string[]): string[] {
  return changed.some((path) => placeInRecords(root, path) === 'record') ? [RESTART] : [];
}

function placeInRecords(root: string, path: string): 'folder' | 'record' | undefined {
  const [, store, rest] = IN_RECORDS.exec(path) ?? [];
  if (store === undefined) return undefined;
  // Runs name files behind their links.
  const link = join(root, '.twining');
  const isStore = nameOf(store) === '.twining' || (existsSync(link) && realpathSync.native(link) === join(root, store));
  return isStore ? (rest === undefined ? 'folder' : 'record') : undefined;
}
