// A path does not identify a project for good: a folder may be deleted, and another repository cloned in its place.

import fs from 'node:fs';
import { join } from 'node:path';

/** A new folder often gets the inode of the one just deleted, so the time of its making counts too, where it is known. */
export interface Identity {
  projectInode: string;
  projectBirth?: string;
  /** Of `.git`, for a folder that is emptied and given another repository. */
  gitInode?: string;
  gitBirth?: string;
}

const KEYS = ['projectInode', 'projectBirth', 'gitInode', 'gitBirth'] as const;

export function identityOf(folder: string): Identity {
  const [project, git] = [marksOf(folder), marksOf(join(folder, '.git'))];
  return {
    projectInode: project?.inode ?? '',
    projectBirth: project?.birth,
    gitInode: git?.inode,
    gitBirth: git?.birth,
  };
}

/** A field that only one side has is not compared. */
export function isSameProject(a: Identity, b: Identity): boolean {
  return KEYS.every((key) => a[key] === undefined || b[key] === undefined || a[key] === b[key]);
}

function marksOf(path: string): { inode: string; birth?: string } | undefined {
  try {
    const { ino, birthtimeNs, ctimeNs } = fs.statSync(path, { bigint: true });
    // Where a file system keeps no birth time, Node gives 0 or the change time.
    return { inode: String(ino), birth: [0n, ctimeNs].includes(birthtimeNs) ? undefined : String(birthtimeNs) };
  } catch {
    return undefined;
  }
}
