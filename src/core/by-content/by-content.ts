// What costly work found out about a content, kept from run to run. No secret can be read from it.

/** What may be kept. Offsets and indexes stand in for text. */
export type Numbers = number | boolean | null | readonly Numbers[];

/**
 * All that a result depends on, after a name for the work. Only a digest is stored. With an undefined part, such as the
 * version of a file that has only just changed, nothing is kept.
 */
export type Subject = readonly [work: string, ...parts: (string | number | undefined)[]];

/** Which words the contents that were searched do not have. A set of words is the sum of their bits. */
export interface Absences {
  /** Undefined once too many words are known. */
  bitOf(word: string): bigint | undefined;
  of(content: string): { lacks: bigint; size: number } | undefined;
  add(content: string, lacks: bigint, size: number): void;
}

/** What was read out of one file, by name. Each part is plain data, and may point into others. */
export type Parts = Map<string, unknown>;

export interface ByContent {
  /** Computes a result, unless this build has done so for the same subject. An undefined result is not kept. */
  recall<Result extends Numbers | undefined>(subject: Subject, compute: () => Result): Result;
  recallAsync<Result extends Numbers | undefined>(subject: Subject, compute: () => Promise<Result>): Promise<Result>;
  absences(): Absences;
  /** Fills in the parts that are kept for a content, and keeps those that are added. `content` is their secret key. */
  attach(content: string, parts: Parts): void;
  /** What was not used in this run stays too, up to a limit that grows with the project's `files`. */
  save(files: number): void;
}

/** For work whose result may be another next time, though its subject is the same. */
export const keepNothing: ByContent['recallAsync'] = (_, compute) => compute();
