import type { Content } from '../content.ts';

/** The root that holds the project. Plans name roots; only the caller knows where they are. */
export const PROJECT = 'project';

/** Absolute folders by root name. */
export type Roots = Readonly<Record<string, string>>;

export interface Place {
  root: string;
  /** Relative to the root, with forward slashes. */
  path: string;
}

/** Replaces `expected`, which must stand at byte `offset`, with `replacement`. */
export interface ByteEdit {
  offset: number;
  expected: Uint8Array;
  replacement: Uint8Array;
}

/** The project's files that a text was taken from. The file that gets it is kept as private as they are. */
type Sources = string[];

export type Operation = Place &
  /** `stream` stands in for a `content` too large to hold. A plan with one can only be applied. */
  (
    | { op: 'create'; content: Uint8Array; mode?: number; stream?: Content; from?: Sources }
    /** A symbolic link, which must lead to a place inside the roots. */
    | { op: 'create'; link: string }
    /** `cuts` are pairs of start and end, in order, that go before the edits. The file's input vouches for their bytes. */
    | { op: 'edit'; edits: ByteEdit[]; cuts?: number[]; mayHaveGrown?: boolean; from?: Sources }
    | { op: 'append'; content: Uint8Array; from?: Sources }
    /** `ignored` is for a copy out of our own archive: the files in it that git ignored before they went there. */
    | { op: 'copy'; to: Place; keepsTime?: boolean; ignored?: string[] }
    | { op: 'move'; to: Place }
    /** A folder must be empty by then, so that nothing goes that the plan does not name. */
    | { op: 'remove' }
    | { op: 'chmod'; mode: number }
  );

/** Something that the decision relied on. A plan whose inputs no longer hold is refused whole. */
export type Input = Place &
  (
    | { state: 'absent' }
    | { state: 'present' }
    /** The names in a folder. */
    | { state: 'listing'; sha256: string }
    /** The other states follow links. This one is about the link itself. */
    | { state: 'link'; target: string }
    /** `mayHaveGrown` compares only the first `size` bytes, for a log that others append to. */
    | { state: 'content'; sha256: string; size: number; mayHaveGrown?: boolean }
  );

export interface Plan {
  /** Each operation sees the files as the ones before it leave them. */
  operations: Operation[];
  inputs: Input[];
  /** Files whose owners' locks are held while applying. */
  locks: Place[];
  /** By the real clock, a time before any input was hashed. It spares reading unchanged files again, and is not saved. */
  hashedAfter?: number;
}

/** A part of a plan. It brings the hashes of files that it streamed, since a second read might give other bytes. */
export interface Part extends Partial<Plan> {
  operations: Operation[];
  premises: Premise[];
}

/** A fact about the project that a part relies on, besides the content of the files that it changes. */
export interface Premise {
  path: string;
  state: 'absent' | 'present' | 'content' | 'listing';
}

export function placesOf(operation: Operation): Place[] {
  return 'to' in operation ? [operation, operation.to] : [operation];
}

/** Whether an editor could do it to a file that it has open. */
export function changesText({ op }: Operation): boolean {
  return op === 'edit' || op === 'append';
}
