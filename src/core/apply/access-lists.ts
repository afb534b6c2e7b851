// A file that we rewrite, copy or bring back is a new file, which has no access list unless we give it one. Without its
// list, the middle digit of its mode would go to its group. Node has no call for lists, so the system's programs are used.

import { spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { groupBy, unique } from '../collections.ts';
import type { State } from '../journal/change.ts';
import { nearestExistingFolder, yieldToEventLoop } from './disk.ts';
import type { Step } from './step.ts';

/** Stands for a list that this machine has no program to read. */
export const UNREADABLE = '?';
/** Removes the access list that a new file would inherit from its folder, where the old file had none. */
const NO_LIST = '';
export const OWNER_ONLY = ~0o077;
/** Not the user's PATH, on which a package runner puts the repository's own programs. */
const SYSTEM = { PATH: '/usr/bin:/bin:/run/current-system/sw/bin', LC_ALL: 'C' };
const MARK_OF_LIST = /^\S{10}\+/m;
const FILES_PER_CALL = 200;

function run(program: string, args: string[], input?: string): { isDone: boolean; lines: string } {
  const { status, stdout } = spawnSync(program, args, { env: SYSTEM, input, encoding: 'utf8', maxBuffer: 1 << 26 });
  return { isDone: status === 0, lines: stdout ?? '' };
}

/** The access lists of those files that have one. The paths are absolute. */
export async function accessListsOf(files: string[]): Promise<Map<string, string>> {
  const lists = new Map<string, string>();
  const all = process.platform === 'win32' ? [] : await thoseThatMayHaveLists(unique(files));
  for (let start = 0; start < all.length; start += FILES_PER_CALL) {
    await yieldToEventLoop();
    const some = all.slice(start, start + FILES_PER_CALL);
    if (!hasAnyList(some)) continue;
    const { isDone, lines } = run('getfacl', [
      '--absolute-names',
      '--numeric',
      '--no-effective',
      '--omit-header',
      ...some,
    ]);
    const blocks = lines.split('\n\n');
    for (const [at, file] of some.entries()) {
      const list = isDone ? (blocks[at] ?? '') : hasAnyList([file]) ? UNREADABLE : '';
      // A list of three lines (owner, group, others) says no more than the mode does.
      if (list === UNREADABLE || list.split('\n').length > 3) lists.set(file, list);
    }
  }
  return lists;
}

/**
 * Starting a program takes longer the more memory we hold, so where there are many files, whole folders are listed
 * first. A call that fails proves nothing.
 */
async function thoseThatMayHaveLists(files: string[]): Promise<string[]> {
  if (files.length <= FILES_PER_CALL) return files;
  const groups = [...groupBy(files, dirname)];
  // One file is no reason to list its folder, which may be the one above the project.
  const open = groups.map(([, inside]) => inside).filter(({ length }) => length === 1);
  const byFolder = groups.filter(([, inside]) => inside.length > 1);
  for (let start = 0; start < byFolder.length; start += FILES_PER_CALL) {
    await yieldToEventLoop();
    const some = byFolder.slice(start, start + FILES_PER_CALL);
    const { isDone, lines } = run('ls', ['-Aln', ...some.map(([folder]) => `${folder}/.`)]);
    if (!isDone || MARK_OF_LIST.test(lines)) open.push(...some.map(([, inside]) => inside));
  }
  return open.flat();
}

function hasAnyList(files: string[]): boolean {
  return MARK_OF_LIST.test(run('ls', ['-ldn', ...files]).lines);
}

/** False if the file could not be given the list. */
export function setAccessList(file: string, list: string): boolean {
  if (list === UNREADABLE) return false;
  return run('setfacl', list === NO_LIST ? ['-b', '-k', file] : ['--set-file=-', file], `${list}\n`).isDone;
}

/** Notes on both sides of each step the list that belongs there, so that an undo can give it back too. */
export async function noteAccessLists(steps: Step[]): Promise<void> {
  // A list gives nobody access to a file whose group digit is 0.
  const mayHaveList = (state: State | undefined): boolean =>
    !!state && state.kind !== 'link' && (state.mode & 0o070) > 0;
  const concerned = steps.filter(({ before, after }) => mayHaveList(before) || mayHaveList(after));
  const modelOf = ({ origin, before, file }: Step): string | undefined => origin ?? (before && file);
  const holders = new Map(concerned.flatMap((step) => (step.after ? [[step, nearestExistingFolder(step.file)]] : [])));
  const lists = await accessListsOf([
    ...concerned.filter(({ before }) => before).map(({ file }) => file),
    ...concerned.map(({ origin }) => origin).filter((origin) => origin !== undefined),
    ...holders.values(),
  ]);
  for (const step of concerned) {
    const { before, after, file } = step;
    if (before && lists.has(file)) step.before = { ...before, accessList: lists.get(file) };
    if (!after || after.kind === 'link') continue;
    const model = modelOf(step);
    // Without a file to take its list from, it is either restored, and then has its old time, or new. A new file
    // inherits the default list of its folder.
    const isNew = model === undefined && after.mtime === undefined;
    const inherits = !isNew && lists.get(holders.get(step) ?? '')?.includes('default:');
    const accessList = (model === undefined ? after.accessList : lists.get(model)) ?? (inherits ? NO_LIST : undefined);
    const isLost = accessList === UNREADABLE || after.accessList === UNREADABLE;
    step.after = { ...after, accessList, mode: isLost ? after.mode & OWNER_ONLY : after.mode };
    // A hard link would keep the old mode.
    if (isLost) step.movedFrom = undefined;
  }
}
