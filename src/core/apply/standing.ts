import fs from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import type { JournalChange, State } from '../journal/change.ts';
import { memoByName } from '../memo.ts';
import { namesIfAny } from '../stats.ts';
import { nearestExistingFolder, statsOf, yieldToEventLoop } from './disk.ts';
import { hashOfFile, settledAt, stampOf } from './file-hash.ts';
import { outdated, wouldOverwrite } from './refusals.ts';
import { type Step, shown } from './step.ts';

/** Whether the disk shows the state before or after a change. `other` means that someone else has changed the path. */
export async function standingOf(file: string, change: JournalChange): Promise<'before' | 'after' | 'other'> {
  if (!isDirect(file)) return 'other';
  const { before, after, isLog, isRespelt } = change;
  // A mode that the run did not set is the user's to change.
  const byMode = before !== undefined && before.kind === after?.kind && before.mode !== after.mode;
  // A log's state before may be a prefix of its state after, or the reverse, so the longer is tried first.
  const sides = sizeOf(after) > sizeOf(before) ? (['after', 'before'] as const) : (['before', 'after'] as const);
  for (const side of sides) if (await holds(file, change[side], { byMode, withTail: isLog, isRespelt })) return side;
  return 'other';
}

export async function assertUnchanged(step: Step): Promise<void> {
  await yieldToEventLoop();
  const { file, before, isLog, isRespelt } = step;
  if (isDirect(file) && (await holds(file, before, { byMode: true, withTail: isLog, isRespelt }))) return;
  throw before ? outdated(shown(step)) : wouldOverwrite(shown(step));
}

/** The look before the first write. It reads every file, and notes the stamps of those that go, for `isAsLastRead`. */
export async function assertAllUnchanged(steps: Step[]): Promise<void> {
  const isDirectIn = memoByName((folder) => isDirect(join(folder, 'any')));
  for (const step of steps) {
    const { file, before, after, isRespelt } = step;
    await yieldToEventLoop();
    const isLeaving = !after && !isRespelt && before?.kind === 'file' && isDirectIn(dirname(file));
    const stats = isLeaving ? statsOf(file) : undefined;
    const isSettled = stats?.isFile() && settledAt(stats) < Date.now();
    if (!isLeaving || !stats || !isSettled) await assertUnchanged(step);
    else if (await hasState(file, stats, before, { byMode: true })) step.stamp = stampOf(stats);
    else throw outdated(shown(step));
  }
}

/** Whether the file is surely as `assertAllUnchanged` read it. Any write moves its change time, which no program can set. */
export function isAsLastRead({ file, stamp }: Step): boolean {
  const stats = stamp !== undefined && isDirect(file) ? statsOf(file) : undefined;
  return stats !== undefined && stampOf(stats) === stamp;
}

/** False once a folder above the file has become a link, which could lead anywhere, or a file. */
export function isDirect(file: string): boolean {
  const isReal = (folder: string): boolean => fs.realpathSync.native(`${folder}${sep}.`) === folder;
  try {
    return isReal(dirname(file));
  } catch {
    const folder = nearestExistingFolder(file);
    return statsOf(folder)?.isDirectory() === true && isReal(folder);
  }
}

async function holds(
  file: string,
  state: State | undefined,
  { byMode, withTail, isRespelt }: { byMode: boolean; withTail?: boolean; isRespelt?: boolean },
): Promise<boolean> {
  // Where letter case does not count, only the folder's listing tells the two spellings apart.
  const stats = isRespelt && !namesIfAny(dirname(file)).includes(basename(file)) ? undefined : statsOf(file);
  if (!stats || !state) return !stats && !state;
  if (!(await hasState(file, stats, state, { byMode, withTail }))) return false;
  if (state.kind !== 'file') return true;
  // Hashing a large file takes so long that another program may write to the part already read.
  const now = statsOf(file);
  return now?.ino === stats.ino && (withTail === true || (now.size === stats.size && now.mtimeNs === stats.mtimeNs));
}

async function hasState(
  file: string,
  stats: fs.BigIntStats,
  state: State,
  { byMode, withTail }: { byMode: boolean; withTail?: boolean },
): Promise<boolean> {
  if (state.kind === 'link') return stats.isSymbolicLink() && fs.readlinkSync(file) === state.target;
  if (byMode && (Number(stats.mode) & 0o7777) !== state.mode) return false;
  if (state.kind === 'folder') return stats.isDirectory();
  if (!stats.isFile() || stats.size < state.size || (stats.size > state.size && !withTail)) return false;
  return (await hashOfFile(file, state.size)) === state.sha256;
}

function sizeOf(state: State | undefined): number {
  return state?.kind === 'file' ? state.size : -1;
}
