import type { ByContent } from './by-content/by-content.ts';
import type { Commit } from './finding.ts';
import type { PathIndex } from './snapshot/path-index.ts';
import type { Snapshot } from './snapshot/snapshot.ts';

/** A commit, or the changes since the last one. */
export interface Change {
  /** Undefined for changes that are not committed yet. */
  commit: Commit | undefined;
  /** Counts commits back from the newest, which is 1. Uncommitted changes are 0. */
  age: number;
  /** It is all that differs from the base of `--staged` or `--since`, whether committed or not. */
  isJudged?: boolean;
  added(): string[];
  removed(): string[];
  /** Added, modified or deleted. */
  touched(): string[];
  /** By the old path. */
  renames(): Promise<ReadonlyMap<string, Rename>>;
  /** The files that a folder held just before this change. */
  filesBefore(folder: string): Promise<string[]>;
  /** A file as it stood just before this change. */
  readBefore(path: string): Promise<Uint8Array | undefined>;
  readAfter(path: string): Promise<Uint8Array | undefined>;
  /** Stands for what `readBefore` would give, in the subject of a kept result. Undefined if nothing can. */
  versionBefore(path: string): string | undefined;
  versionAfter(path: string): string | undefined;
  /** Keeps a verdict on this change. The subject must name the versions that it reads, or the commit. */
  recall: ByContent['recallAsync'];
  /** The names in a folder just before this change, those of folders with a final `/`. */
  listBefore(folder: string): Promise<readonly string[]>;
  listAfter(folder: string): Promise<readonly string[]>;
}

/** Where a change removes and adds more files than this, git finds only the renames that change nothing. */
export const RENAME_LIMIT = 1000;

export interface Rename {
  to: string;
  /** In percent. */
  similarity: number;
}

/** Everything that happened to the project's files before the snapshot. */
export interface Past {
  /** Files that the project once had and has no longer. */
  gone: PathIndex;
  /** The change that last removed each of these `gone` files. One that a merge dropped may be left out. */
  removalsOf(files: string[]): Promise<Map<string, Change>>;
  /** The commits that changed a file, newest first. With a final `/`, any file in that folder. */
  changesTo(path: string): Change[];
  /** The first change that brought a file, or with a final `/` a folder. `uncommitted` if the log has none. */
  arrivalOf(path: string): Change;
  /** For each file that was ever modified or deleted: how often, and the age of the last such change. */
  lastChanges(): ReadonlyMap<string, { age: number; count: number }>;
  changeAt(age: number): Change;
  /** Newest first. */
  commits(): Iterable<Change>;
  /** Stands for the snapshot against the last commit, or against the base of a judged change, whether or not they differ. */
  uncommitted: Change;
  /** Which of these files differ from the last commit. Unless it is judged, `uncommitted` lists only those that came or went. */
  edited(paths: string[]): Promise<string[]>;
}

/** The ancestors of the snapshot. Questions that are asked in the same tick share one git process. */
export interface History {
  /** Why there is no past at all. */
  absence?: string;
  /** Why the past is not all there, as a clause: "this is a shallow clone". */
  gap(): Promise<string | undefined>;
  past(): Promise<Past>;
  /** The last commit and its first parents, newest first. */
  mainline(): Promise<Commit[]>;
  /** Within a judged change, the commit that changed a path, and in it these words. Undefined if that is not committed. */
  commitSinceBase?(path: string, words: string): Promise<Commit | undefined>;
  /** The commits within a judged change, newest first. `past` does not list them. */
  changesSinceBase?(): Promise<Change[]>;
  snapshotAt(commit: Commit): Promise<Snapshot>;
  /** The short names of all tags, and of all branches but the one that is checked out. */
  otherRefs(): Promise<Set<string>>;
  /** Whether a commit has the file, under this name or an earlier one, as executable. */
  wasExecutable(path: string): Promise<boolean>;
}
