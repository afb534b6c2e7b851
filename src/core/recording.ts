// What a piece of work asked of the world outside it, so that its result can be kept for as long as the answers hold.

import type { PathQuestion, Sought } from './sought.ts';
import { hasNames, isOfFile, isOfKind, stampHolds, takeKindStamp, takeStamp } from './stamp.ts';

/** An answer of git, in short. */
export interface Reply {
  whole: string;
  /** A digest that leaves out the two below. */
  shape: string;
  commits: string[];
  /** The records of a list of files, without the ids of their contents. */
  listing: string;
}

/** The same with all that git gave, which is not stored. */
export interface FullReply {
  reply: Reply;
  status: number | undefined;
  output: Buffer;
}

/** Testing more would take about as long as a new run. */
const MOST_NEW_COMMITS = 49;

export class Recording {
  /** By path, each taken before the path was first read. */
  readonly stamps = new Map<string, string>();
  /** Those of `stamps` that were read by searches alone. */
  readonly searched = new Set<string>();
  /** The folders among `stamps` that were listed outside a search, so that any new name in them matters. */
  readonly listed = new Set<string>();
  readonly asked = new Map<PathQuestion, Set<string>>();
  /** The work took the files whose paths match these. They are stored as they stand. */
  readonly pathPatterns = new Set<RegExp>();
  /** The same for their names. */
  readonly namePatterns = new Set<RegExp>();
  /** The project's files whose present content was asked for by name, where no stamp shows that. */
  readonly named = new Set<string>();
  /** Those whose history was asked for. With a final `/`, all in that folder. */
  readonly traced = new Set<string>();
  readonly sought: Sought[] = [];
  /** How many commits may follow, whatever files they change. */
  moreCommits = MOST_NEW_COMMITS;
  /** A new commit matters if one of these matches its subject, in any letter case. They are stored as they stand. */
  readonly subjects = new Set<string>();
  /** Questions to git that have to be asked again, with their answers. */
  readonly answers = new Map<string, FullReply>();
  /** The environment variables that were read, with their values at that time. */
  readonly variables = new Map<string, string | undefined>();
  /** When the clock alone changes the result, in milliseconds. */
  until = Number.POSITIVE_INFINITY;
  /** False once the work has used something that cannot be tested later. */
  isComplete = true;
}

const active = new Set<Recording>();
let isPaused = false;
let isSearching = false;

export async function recorded<Result>(recording: Recording, work: () => Promise<Result>): Promise<Result> {
  active.add(recording);
  // Nothing tells whose read is whose. If each kept them all, testing many results would take the square of the time.
  if (active.size > 1) noteUnrepeatable();
  try {
    return await work();
  } finally {
    active.delete(recording);
  }
}

export function isRecording(): boolean {
  return active.size > 0 && !isPaused;
}

/** For synchronous work that no result depends on, such as writing a cache. */
export function unrecorded<Result>(work: () => Result): Result {
  const wasPaused = isPaused;
  isPaused = true;
  try {
    return work();
  } finally {
    isPaused = wasPaused;
  }
}

/**
 * For synchronous work that asks for many files only to search them. The caller must tell `noteSought` all that it looks
 * for: an edit that touches none of that will not end a kept result, and nor will a new plain file that has none of it.
 */
export function searching<Result>(work: () => Result): Result {
  const wasSearching = isSearching;
  isSearching = true;
  try {
    return work();
  } finally {
    isSearching = wasSearching;
  }
}

export function noteSought(one: Sought): void {
  for (const { sought } of active) sought.push(one);
}

export function noteAsked(question: PathQuestion, subject: string): void {
  if (isSearching) return;
  for (const { asked } of active) if (!asked.get(question)?.add(subject)) asked.set(question, new Set([subject]));
}

export function notePathPattern(pattern: RegExp): void {
  if (!isSearching) for (const { pathPatterns } of active) pathPatterns.add(pattern);
}

export function noteNamePattern(pattern: RegExp): void {
  if (!isSearching) for (const { namePatterns } of active) namePatterns.add(pattern);
}

/** Any file that is added may change the result. */
export function noteEveryPath(): void {
  notePathPattern(/^/);
}

export function noteNamed(path: string): void {
  if (!isSearching) for (const recording of active) recording.named.add(path);
}

export function noteTraced(path: string): void {
  if (!isSearching) for (const recording of active) recording.traced.add(path);
}

export function noteEveryCommit(): void {
  noteMoreCommits(0);
}

/** For work on the newest commits: after more than `count` others, one that mattered is no longer among them. */
export function noteMoreCommits(count: number): void {
  if (!isSearching) for (const recording of active) recording.moreCommits = Math.min(recording.moreCommits, count);
}

export function noteSubject(pattern: string): void {
  for (const { subjects } of active) subjects.add(pattern);
}

/** Call it before the path is read. The names in a folder count only if it `isListed`. */
export function notePath(path: string, isListed: boolean): void {
  if (isPaused) return;
  for (const recording of active) {
    const known = recording.stamps.get(path);
    if (!isSearching) recording.searched.delete(path);
    else if (known === undefined && !isListed) recording.searched.add(path);
    if (isListed && !isSearching) recording.listed.add(path);
    if (!recording.isComplete || (known !== undefined && isOfFile(known))) continue;
    // A folder or an absent path has no times in its stamp, so it could change and change back between two reads.
    const hasChanged = known !== undefined && !stampHolds(path, known);
    const isEnough = known !== undefined && !isOfKind(known) && (hasNames(known) || !isListed);
    const stamp = isEnough ? known : takeStamp(path, isListed);
    if (hasChanged || stamp === undefined) recording.isComplete = false;
    else recording.stamps.set(path, stamp);
  }
}

/** Notes a path, and gives its present stamp. One that was noted earlier may be another check's, from before an edit. */
export function noteAndStamp(path: string): string | undefined {
  const recording = [...active].find(({ stamps }) => !stamps.has(path));
  notePath(path, false);
  return recording?.stamps.get(path) ?? takeStamp(path, false);
}

/**
 * For synchronous work that only finds out what stands at a path. That keeps a result through what hosts write all the
 * time, in and beside the files that are asked after.
 */
export function askingKind<Result>(path: string, work: () => Result): Result {
  if (!isPaused) for (const { stamps } of active) if (!stamps.has(path)) stamps.set(path, takeKindStamp(path));
  return unrecorded(work);
}

export function noteAnswer(question: string, answer: FullReply): void {
  for (const recording of active) {
    if ((recording.answers.get(question) ?? answer).reply.whole !== answer.reply.whole) recording.isComplete = false;
    recording.answers.set(question, answer);
  }
}

export function noteDeadline(time: number): void {
  for (const recording of active) if (time < recording.until) recording.until = time;
}

/** For a program, the network, a write, the exact time, and whatever else leaves nothing to test later. */
export function noteUnrepeatable(): void {
  if (!isPaused) for (const recording of active) recording.isComplete = false;
}

export function watchedEnvironment(env: NodeJS.ProcessEnv, recording: Recording): NodeJS.ProcessEnv {
  const note = (name: string | symbol): void => {
    if (isPaused || typeof name !== 'string') return;
    if (recording.variables.has(name) && recording.variables.get(name) !== env[name]) noteUnrepeatable();
    recording.variables.set(name, env[name]);
  };
  return new Proxy(env, {
    get(target, name) {
      note(name);
      return Reflect.get(target, name);
    },
    has(target, name) {
      note(name);
      return Reflect.has(target, name);
    },
    ownKeys(target) {
      noteUnrepeatable();
      return Reflect.ownKeys(target);
    },
  });
}

/** Asking for the day ends a result at midnight. */
export function watchedTime(now: Date): Date {
  return new Proxy(now, {
    get(target, name) {
      const member: unknown = Reflect.get(target, name);
      if (typeof member !== 'function') return member;
      if (name !== 'getFullYear' && name !== 'getMonth' && name !== 'getDate') noteUnrepeatable();
      noteDeadline(new Date(target).setHours(24, 0, 0, 0));
      return member.bind(target);
    },
  });
}
