import fs from 'node:fs';

/** Follows links. Undefined for whatever cannot be reached, for any reason. */
export function statsIfAny(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return statsIfAny(path)?.isDirectory() === true;
}
