import fs from 'node:fs';
import { errnoOf, Refusal } from '../errors.ts';
import type { Attributes } from '../journal/change.ts';
import { OWNER_ONLY, setAccessList } from './access-lists.ts';
import { type Step, shown } from './step.ts';

const SET_GROUP = 0o2000;

/** What is new belongs to the owner of its folder, so that a run as root in a container leaves the user in charge. */
export function newAttributes(kind: 'file' | 'folder', { mode, uid, gid }: Attributes): Attributes {
  return { mode: (kind === 'file' ? 0o666 : 0o777 | (mode & SET_GROUP)) & ~process.umask(), uid, gid };
}

/** A copy belongs to its new folder's owner and group. Another group gets no more than anybody had. */
export function copiedAttributes({ mode, gid }: Attributes, folder: Attributes): Attributes {
  return {
    mode: gid === folder.gid ? mode : mode & (~0o070 | ((mode & 0o007) << 3)),
    uid: folder.uid,
    gid: folder.gid,
  };
}

/** Gives `file` the owner, access list, mode and time of the step's result. */
export function setAttributes(file: string, step: Step): void {
  const { after } = step;
  if (!after) return;
  const current = fs.lstatSync(file);
  const isOwnerRight = current.uid === after.uid && current.gid === after.gid;
  if (!isOwnerRight) setOwner(file, after, step);
  const { accessList } = after;
  const mode = accessList === undefined || setAccessList(file, accessList) ? after.mode : after.mode & OWNER_ONLY;
  // After the owner, whose change clears the set-id bits, and after the list, which sets a mode of its own.
  if (after.kind !== 'link' && (!isOwnerRight || accessList !== undefined || (current.mode & 0o7777) !== mode))
    fs.chmodSync(file, mode);
  // Half a microsecond is added, or the float could be cut to the microsecond before. Node takes a negative number for
  // the present time, so a time before 1970 has to be a string.
  if (after.mtime !== undefined) fs.lutimesSync(file, current.atime, String((after.mtime + 0.5) / 1e6));
}

function setOwner(file: string, { uid, gid }: Attributes, step: Step): void {
  try {
    fs.lchownSync(file, uid, gid);
  } catch (cause) {
    if (errnoOf(cause) !== 'EPERM' && errnoOf(cause) !== 'EINVAL') throw cause;
    // Only root can give a file away. That matters when it would take a file from its owner.
    if (!step.before) return;
    throw new Refusal(`${shown(step)} belongs to ${uid}:${gid}, and would lose that owner. No files were modified.`, {
      code: 'owner-not-kept',
      hint: 'Run the command as the owner of the file.',
      cause,
    });
  }
}
