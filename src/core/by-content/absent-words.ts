import { shortDigest } from '../digest.ts';
import { memoByName } from '../memo.ts';
import type { Absences } from './by-content.ts';
import { Rows } from './rows.ts';

/** Each content has a bit for each word. */
const MOST_WORDS = 8192;

export interface StoredAbsences {
  /** Their digests, in the order of their bits. */
  words: string[];
  /** The sets of words that contents lack, in hexadecimal. Most lack the same, so a content has only an index here. */
  sets: string[];
  contents: [content: string, set: number, size: number][];
}

export class AbsentWords implements Absences {
  private readonly words: Map<string, number>;
  private readonly contents: Rows<{ lacks: bigint; size: number }>;

  constructor(stored: StoredAbsences | undefined) {
    // Words come and go with the instructions, so a table that is full starts anew.
    const { words = [], sets = [], contents = [] } = stored && stored.words.length < MOST_WORDS ? stored : {};
    const bits = sets.map((set) => BigInt(`0x${set}`));
    this.words = new Map(words.map((word, at) => [word, at]));
    this.contents = new Rows(contents.map(([content, set, size]) => [content, { lacks: bits[set] ?? 0n, size }]));
  }

  readonly bitOf = memoByName((word): bigint | undefined => {
    const digest = shortDigest(word);
    const at = this.words.get(digest) ?? this.words.size;
    if (at === MOST_WORDS) return undefined;
    this.words.set(digest, at);
    return 1n << BigInt(at);
  });

  of(content: string): { lacks: bigint; size: number } | undefined {
    return this.contents.get(content);
  }

  add(content: string, lacks: bigint, size: number): void {
    const known = this.of(content)?.lacks;
    const all = lacks | (known ?? 0n);
    if (all !== known) this.contents.set(content, { lacks: all, size });
  }

  /** Undefined if nothing is new. */
  toStore(limit: number): StoredAbsences | undefined {
    if (!this.contents.isChanged) return undefined;
    const sets: string[] = [];
    const indexOf = memoByName((set) => sets.push(set) - 1);
    const contents = this.contents
      .toStore(limit)
      .map(([content, { lacks, size }]): [string, number, number] => [content, indexOf(lacks.toString(16)), size]);
    return { words: [...this.words.keys()], sets, contents };
  }
}
