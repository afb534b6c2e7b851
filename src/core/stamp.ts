// Tells whether a file or a folder has changed, without reading any file.

import { hash } from 'node:crypto';
import { type Dirent, lstatSync, readdirSync, type Stats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { errnoOf } from './errors.ts';

/** File times come from a clock that lags by a tick. */
const TICK_MS = 20;
/** Of a file system that keeps only whole seconds, or every second one. */
const COARSE_TICK_MS = 2000 + TICK_MS;
export const ABSENT = 'absent';
const [TIMED, LISTED, OF_KIND, WITH_TIMES] = ['file ', ' holds ', 'kind ', 'times '];
const IF_ANY = { throwIfNoEntry: false };

/** The parts of a stamp: the stats of a link and of a file, and words for a folder, an absence or an error. */
type Found = (Stats | string)[];

/** Undefined just after a change, when a second one could leave the same stamp. */
export function takeStamp(path: string, withNames: boolean): string | undefined {
  const found = lookAt(path, withNames);
  // FAT keeps the time of creation in place of `ctime`.
  const isSettled = found.every((one) => typeof one === 'string' || (isOld(one.ctimeMs) && isOld(one.mtimeMs)));
  return isSettled ? textOf(found) : undefined;
}

/** For a path of which it only matters what stands there. A file may then be written at will. */
export function takeKindStamp(path: string): string {
  const found = lookAt(path, false);
  return OF_KIND + textOf(found.map((one) => (typeof one === 'string' || one.isSymbolicLink() ? one : 'file')));
}

/**
 * For a path that another program has read. It is a stamp that never holds, unless the path has been as it is since
 * before that `time`. A folder is stamped by its times, so the caller must know that these move with its names.
 */
export function takeStampSince(path: string, time: number): string {
  const found = timesAt(path);
  // Only the folder can tell that nothing was deleted meanwhile.
  let evidence = found;
  for (let above = path; isNothing(evidence); evidence = timesAt(above)) above = dirname(above);
  const isOlder = (then: number): boolean => then < time - tickOf(then);
  const isSettled = evidence.every((one) => typeof one !== 'string' && isOlder(one.ctimeMs) && isOlder(one.mtimeMs));
  return isSettled ? WITH_TIMES + textOf(found) : '';
}

export function hasTimes(stamp: string): boolean {
  return stamp.startsWith(WITH_TIMES);
}

export function isOfKind(stamp: string): boolean {
  return stamp.startsWith(OF_KIND);
}

/** A listed folder is taken without its `newNames`. */
export function stampHolds(path: string, stamp: string, newNames?: ReadonlySet<string>): boolean {
  if (hasTimes(stamp)) return WITH_TIMES + textOf(timesAt(path)) === stamp;
  if (isOfKind(stamp)) return takeKindStamp(path) === stamp;
  return textOf(lookAt(path, hasNames(stamp), newNames)) === stamp;
}

/** Whether it is the stamp of a file and not of a link. Every change shows in that, even one that was taken back. */
export function isOfFile(stamp: string): boolean {
  return stamp.startsWith(TIMED) && !stamp.includes(',');
}

export function hasNames(stamp: string): boolean {
  return stamp.includes(LISTED);
}

function isNothing([first]: Found): boolean {
  return first === ABSENT || first === 'ENOTDIR';
}

function timesAt(path: string): Found {
  const found: Found = [];
  try {
    const own = lstatSync(path, IF_ANY);
    found.push(own ?? ABSENT);
    if (own?.isSymbolicLink()) found.push(statSync(path));
  } catch (error) {
    found.push(errnoOf(error) ?? 'unknown');
  }
  return found;
}

function lookAt(path: string, withNames: boolean, newNames?: ReadonlySet<string>): Found {
  const found = timesAt(path);
  const stats = found[found.length - 1];
  if (typeof stats !== 'object' || !stats.isDirectory()) return found;
  // The times of a folder move with each passing temporary file, and on some file systems not at all.
  found[found.length - 1] = `folder ${stats.ino} ${stats.mode} ${stats.uid} ${stats.gid}`;
  // Apart from the digest, so that the stamp of a folder that cannot be listed says that it was tried.
  return withNames ? [...found, LISTED, digestOfNames(path, newNames)] : found;
}

function digestOfNames(folder: string, newNames?: ReadonlySet<string>): string {
  const kindOf = (one: Dirent): string =>
    one.isFile() ? 'f' : one.isDirectory() ? 'd' : one.isSymbolicLink() ? 'l' : '?';
  try {
    const names = readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !newNames?.has(name))
      .map((one) => kindOf(one) + one.name);
    return hash('sha256', names.join('/'), 'base64');
  } catch (error) {
    return errnoOf(error) ?? 'unknown';
  }
}

/** No program can set `ctime`, and a change of mode or owner moves it too. */
function textOf(found: Found): string {
  return found
    .map((one) => (typeof one === 'string' ? one : `${TIMED}${one.ino} ${one.size} ${one.mtimeMs} ${one.ctimeMs}`))
    .join();
}

function isOld(time: number): boolean {
  return Math.abs(Date.now() - time) > tickOf(time);
}

/** For how many milliseconds a later change could be given this same file time. */
export function tickOf(time: number): number {
  return time % 1000 === 0 ? COARSE_TICK_MS : TICK_MS;
}
