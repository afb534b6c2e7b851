// The files as they were before the agent's turn, so that what it changed can be told from all else.

import fs from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { linkStatsIfAny } from '../../../core/stats.ts';
import { homeOf } from '../../../formats/hosts/user-files.ts';
import { Git } from '../../../system/git/git.ts';
import { movesOfHead } from '../../../system/git/reflog.ts';
import { openRepository } from '../../../system/git/repository.ts';
import { dirtyPaths, filtersOff } from '../../../system/git/status.ts';
import type { TranscriptEnd } from './transcript.ts';

const MOST_DIRTY_FILES = 5000;
const MOST_FILE_BYTES = 1024 * 1024;
const MOST_KEPT_BYTES = 8 * MOST_FILE_BYTES;
const ABSENT = 'absent';

/** What is cheap to learn, and enough to tell whether anything has changed. */
export interface Look {
  root: string;
  head: string | undefined;
  /** The size and times of each file that differs from `head`. */
  dirty: Record<string, string>;
}

export interface Seen {
  git: Git;
  look: Look;
}

export interface Checkpoint extends Look {
  /** In milliseconds. */
  time: number;
  /** How long the log of HEAD was. */
  moves: number;
  /** Of the dirty files, in base64. Null for a deleted one. A very large one has none. */
  contents: Record<string, string | null>;
  /** A turn has begun since, and its changes are not judged yet, so the next prompt must keep this checkpoint. */
  isOpen: boolean;
  /** The findings that this session has been told. */
  told: string[];
  transcript?: TranscriptEnd;
  /** An answer that came too late. It holds for as long as the files are as `look` has them. */
  late?: { look: Look; context: string[]; told: string[] };
}

/** Undefined outside a repository, and where too much differs to be looked at in every turn. */
export async function lookAt(cwd: string, env: NodeJS.ProcessEnv, isForCheckpoint = false): Promise<Seen | undefined> {
  const [repository, settings] = await Promise.all([openRepository(cwd, env), filtersOff(new Git(cwd, env))]);
  if (typeof repository === 'string' || repository.bare) return undefined;
  const { git, head } = repository;
  // The home folder is no project, even if it is under version control.
  if (git.folder === homeOf(env)) return undefined;
  const [paths] = await Promise.all([dirtyPaths(git, settings), isForCheckpoint && movesOfHead(git)]);
  if (paths.length > MOST_DIRTY_FILES) return undefined;
  const dirty = paths.flatMap((path) => {
    const stats = linkStatsIfAny(join(git.folder, path));
    return stats?.isSymbolicLink()
      ? []
      : [[path, stats?.isFile() ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : ABSENT]];
  });
  return { git, look: { root: git.folder, head, dirty: Object.fromEntries(dirty) } };
}

export function isUnchanged(before: Look, now: Look): boolean {
  return before.root === now.root && before.head === now.head && isDeepStrictEqual(before.dirty, now.dirty);
}

export async function checkpointAt(git: Git, look: Look, told: string[]): Promise<Checkpoint> {
  const smallestFirst = Object.entries(look.dirty).sort(([, a], [, b]) => sizeIn(a) - sizeIn(b));
  let room = MOST_KEPT_BYTES;
  const contents = smallestFirst.flatMap(([path, stamp]) => {
    room -= sizeIn(stamp);
    if (stamp === ABSENT) return [[path, null]];
    const bytes = room < 0 ? undefined : smallFile(look.root, path);
    return bytes ? [[path, bytes.toString('base64')]] : [];
  });
  const moves = (await movesOfHead(git)).length;
  return { ...look, time: Date.now(), moves, contents: Object.fromEntries(contents), isOpen: false, told };
}

/** For a turn whose start could not be looked at. It has no root, so the times of the files decide when the turn ends. */
export function timeOnly(time: number, told: string[]): Checkpoint {
  return { root: '', head: undefined, dirty: {}, time, moves: 0, contents: {}, isOpen: false, told };
}

function sizeIn(stamp: string): number {
  return Number.parseInt(stamp, 10) || 0;
}

export function smallFile(root: string, path: string): Buffer | undefined {
  const stats = linkStatsIfAny(join(root, path));
  try {
    return stats?.isFile() && stats.size <= MOST_FILE_BYTES ? fs.readFileSync(join(root, path)) : undefined;
  } catch {
    return undefined;
  }
}
