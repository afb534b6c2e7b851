import fs from 'node:fs';
import { errnoOf } from './errors.ts';

/** Follows links. Undefined for whatever cannot be reached, for any reason. */
export function statsIfAny(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The same of a link itself. */
export function linkStatsIfAny(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return statsIfAny(path)?.isDirectory() === true;
}

/** Empty if there is no such folder. It does not test for one first, since the folder could be deleted in between. */
export function namesIfAny(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(errnoOf(error) ?? '')) return [];
    throw error;
  }
}
