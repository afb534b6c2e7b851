const [OTHER, WORD, HYPHEN] = [0, 1, 2];
const NEWLINE = 10;
const FEW = 12;
const BUCKETS = 1 << 16;

/** Finds many words at once, in one pass over bytes. Decoding and splitting a project's source would take five times as long. */
export class WordSearch {
  private readonly classes = new Uint8Array(256);
  /** How many words have these last bits of a hash. */
  private readonly mayBeWanted = new Uint16Array(BUCKETS);
  private readonly wordsByHash = new Map<number, string[]>();

  constructor(words: Iterable<string>) {
    for (let code = 0; code < 128; code++) if (/\w/.test(String.fromCharCode(code))) this.classes[code] = WORD;
    this.classes[45] = HYPHEN;
    for (const word of words) {
      const hash = hashOf(word);
      this.mayBeWanted[hash & (BUCKETS - 1)] = (this.mayBeWanted[hash & (BUCKETS - 1)] ?? 0) + 1;
      this.wordsByHash.set(hash, [...(this.wordsByHash.get(hash) ?? []), word]);
    }
  }

  /** Calls `onWord` for each whole word, and for each whole run of words with hyphens between them. */
  scan(bytes: Buffer, onWord: (word: string, offset: number) => void): void {
    // The search of a buffer for one word is some twenty times as fast as this loop.
    const few = this.wordsByHash.size <= FEW ? [...this.wordsByHash.values()].flat() : undefined;
    if (few?.every((word) => !bytes.includes(word, 0, 'latin1'))) return;
    const { classes, mayBeWanted } = this;
    const { length } = bytes;
    let runStart = -1;
    for (let at = 0; at < length; at++) {
      let code = bytes[at] as number;
      if (classes[code] !== WORD) continue;
      const start = at;
      let hash = 0;
      do {
        hash = (Math.imul(hash, 31) + code) | 0;
        code = ++at < length ? (bytes[at] as number) : NEWLINE;
      } while (classes[code] === WORD);
      if (mayBeWanted[hash & (BUCKETS - 1)]) this.confirm(bytes, hash, start, at, onWord);

      const goesOn = classes[code] === HYPHEN && (at + 1 < length ? classes[bytes[at + 1] as number] : OTHER) === WORD;
      if (goesOn && runStart === -1) runStart = start;
      else if (!goesOn && runStart !== -1) {
        let runHash = 0;
        for (let inner = runStart; inner < at; inner++)
          runHash = (Math.imul(runHash, 31) + (bytes[inner] as number)) | 0;
        if (mayBeWanted[runHash & (BUCKETS - 1)]) this.confirm(bytes, runHash, runStart, at, onWord);
        runStart = -1;
      }
    }
  }

  /** From now on the word is not reported. */
  forget(word: string): void {
    const hash = hashOf(word);
    const before = this.wordsByHash.get(hash)?.length ?? 0;
    const others = this.wordsByHash.get(hash)?.filter((other) => other !== word) ?? [];
    if (others.length > 0) this.wordsByHash.set(hash, others);
    else this.wordsByHash.delete(hash);
    if (others.length < before)
      this.mayBeWanted[hash & (BUCKETS - 1)] = (this.mayBeWanted[hash & (BUCKETS - 1)] ?? 1) - 1;
  }

  private confirm(
    bytes: Buffer,
    hash: number,
    start: number,
    end: number,
    onWord: (word: string, offset: number) => void,
  ): void {
    const words = this.wordsByHash.get(hash);
    const word = words && bytes.toString('latin1', start, end);
    if (word && words.includes(word)) onWord(word, start);
  }
}

function hashOf(word: string): number {
  let hash = 0;
  for (let at = 0; at < word.length; at++) hash = (Math.imul(hash, 31) + word.charCodeAt(at)) | 0;
  return hash;
}
