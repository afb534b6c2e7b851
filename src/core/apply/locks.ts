import fs from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { compareText, unique } from '../collections.ts';
import { errnoOf, messageOf, Refusal, UserError } from '../errors.ts';
import type { Place } from '../plan/plan.ts';
import { statsOf, yieldToEventLoop } from './disk.ts';
import { STALE_MS } from './root-lock.ts';
import { isDirect } from './standing.ts';
import type { WriteScope } from './write-scope.ts';

const HEARTBEAT_MS = 2_000;
/** Long enough to outwait a dead holder, whose last heartbeat may be dated up to a second ahead. */
const PATIENCE_MS = STALE_MS + 2_000;
/** The wait starts anew whenever the lock changes hands. This limits how often it may. */
const MOST_TURNS = 5;
const RETRY_MS = 50;

/** Throws if a lock has been lost. Awaited before each write. */
export type Guard = () => Promise<void>;

type Release = () => Promise<void>;

/** When each lock was last known to be ours. The library sets a lock's time only after it has made sure of that. */
const lastBeats = new Map<string, number>();
const beatNotingFs: typeof fs = Object.create(fs, {
  utimes: {
    value(folder: string, accessed: Date, modified: Date, done: fs.NoParamCallback): void {
      const time = Date.now();
      fs.utimes(folder, accessed, modified, (error) => {
        if (!error) lastBeats.set(folder, time);
        done(error);
      });
    },
  },
});

/** A lock is a folder whose time its holder keeps fresh. That works across users, containers and machines. */
export async function withLocks<Result>(
  folders: string[],
  work: (guard: Guard) => Promise<Result>,
  whileWaiting?: () => void,
): Promise<Result> {
  let lost: string | undefined;
  const isOverdue = (folder: string): boolean => Date.now() - (lastBeats.get(folder) ?? 0) > STALE_MS / 2;
  const guard: Guard = async () => {
    await yieldToEventLoop();
    // After a suspension, only the next heartbeat can tell whether the lock is still ours.
    while (lost === undefined && folders.some(isOverdue)) await setTimeout(RETRY_MS);
    if (lost === undefined) return;
    throw new UserError(`The lock ${lost} was taken over while this run was stalled, so it stopped.`, {
      code: 'lock-lost',
      hint: 'See what became of it with "harness-gc log", then run the command again.',
    });
  };
  const releases = await acquireAll(
    folders,
    (folder) => {
      lost = folder;
    },
    whileWaiting,
  );
  try {
    return await work(guard);
  } finally {
    await releaseAll(releases);
  }
}

/** The locks of other programs: `FILE.lock` beside each file. Nobody can hold one in a folder that does not exist. */
export function ownersLocks(writeScope: WriteScope, places: Place[]): string[] {
  const folders = unique(places.map((place) => `${writeScope.fileOf(place)}.lock`));
  return folders.filter((folder) => statsOf(dirname(folder)) && isDirect(folder)).sort(compareText);
}

export class Busy extends Refusal {
  constructor(what: string) {
    super(`${what}. No files were modified.`, {
      code: 'locked',
      hint: 'Run the command again when the other one has finished.',
    });
  }
}

/** Not worth a retry at once: the lock has been waited for already. */
export class LockTimeout extends Busy {}

/** Holds no lock while it waits for another, since the program that owns the held one would time out before we do. */
async function acquireAll(
  folders: string[],
  onLost: (folder: string) => void,
  whileWaiting?: () => void,
): Promise<Release[]> {
  const lastChance = Date.now() + PATIENCE_MS * MOST_TURNS * folders.length;
  let awaited: AwaitedLock | undefined;
  for (; ; await setTimeout(RETRY_MS)) {
    const releases: Release[] = [];
    let taken: string | undefined;
    try {
      // The lock that was busy is tried first, so that the others are not taken until it is free.
      for (const folder of unique(awaited ? [awaited.folder, ...folders] : folders)) {
        const release = await tryLock(folder, () => onLost(folder));
        if (!release) {
          taken = folder;
          break;
        }
        releases.unshift(release);
      }
    } catch (error) {
      await releaseAll(releases);
      throw error;
    }
    if (taken === undefined) return releases;
    await releaseAll(releases);
    whileWaiting?.();
    if (awaited?.folder !== taken) awaited = new AwaitedLock(taken);
    const { heldMs, isDeadAhead } = awaited.look();
    if (isDeadAhead) removeDead(taken);
    else if (heldMs > PATIENCE_MS || Date.now() > lastChance)
      throw new LockTimeout(`Another program holds the lock ${taken}`);
  }
}

/** Watches someone else's lock by our own clock, since theirs may be wrong. */
class AwaitedLock {
  private holder = { mark: '', since: performance.now() };
  private beat = { mark: '', since: performance.now() };

  constructor(readonly folder: string) {}

  /**
   * A lock with a time in the future never looks stale. It counts as dead once that time has not changed for as long as
   * a lock takes to go stale.
   */
  look(): { heldMs: number; isDeadAhead: boolean } {
    const [stats, now] = [statsOf(this.folder), performance.now()];
    const [holder, beat] = [`${stats?.ino} ${stats?.birthtimeNs}`, `${stats?.ino} ${stats?.mtimeNs}`];
    if (holder !== this.holder.mark) this.holder = { mark: holder, since: now };
    if (beat !== this.beat.mark) this.beat = { mark: beat, since: now };
    const looksFresh = stats !== undefined && Number(stats.mtimeMs) > Date.now() - STALE_MS;
    return { heldMs: now - this.holder.since, isDeadAhead: looksFresh && now - this.beat.since > STALE_MS };
  }
}

function removeDead(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch (cause) {
    if (errnoOf(cause) !== 'ENOENT') throw cannotTake(folder, cause);
  }
}

/** A lock that cannot be removed goes stale by itself. */
async function releaseAll(releases: Release[]): Promise<void> {
  for (const release of releases) await release().catch(() => undefined);
}

/** Undefined if someone else holds it. */
async function tryLock(folder: string, onCompromised: () => void): Promise<Release | undefined> {
  // On use only: loading it installs signal handlers and patches `fs`.
  const { lock } = (await import('proper-lockfile')).default;
  const options = { lockfilePath: folder, realpath: false, stale: STALE_MS, update: HEARTBEAT_MS, onCompromised };
  try {
    const time = Date.now();
    const release = await lock(folder, { ...options, fs: beatNotingFs });
    lastBeats.set(folder, time);
    return release;
  } catch (cause) {
    if (errnoOf(cause) === 'ELOCKED') return undefined;
    throw cannotTake(folder, cause);
  }
}

function cannotTake(folder: string, cause: unknown): Refusal {
  return new Refusal(`The lock ${folder} cannot be taken: ${messageOf(cause)}. No files were modified.`, {
    code: 'lock-failed',
    hint: 'Make its folder writable and free some space. If something else has that name, move it away.',
    cause,
  });
}
