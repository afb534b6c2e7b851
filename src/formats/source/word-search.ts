import { addTo } from '../../core/collections.ts';

const HYPHEN = 45;
/** The search of a buffer for one word is some ten times as fast as ours, and needs no warming up. */
export const FEW_WORDS = 12;
const ALL_BITS = (1 << 18) - 1;
const WORDS = /^\w+(?:-\w+)*$/;

/** For each byte: all bits if it can be part of a word, and otherwise none. */
const IN_WORD = Int32Array.from({ length: 256 }, (_, code) => (/\w/.test(String.fromCharCode(code)) ? ALL_BITS : 0));
/** What a byte adds to a hash. Each is odd, so no word has the hash 0. */
const SHARES = Int32Array.from({ length: 256 }, (_, code) => (Math.imul(code ** 3, 0x9e3779b1) >>> 14) | 1);

type OnWord = (word: string, offset: number) => void;

/** Finds many words at once, in one pass over bytes. Decoding and splitting a project's source would take five times as long. */
export class WordSearch {
  private readonly wanted: Set<string>;
  private readonly isWanted = new Uint8Array(ALL_BITS + 1);
  /** The shortest first. */
  private readonly wordsByHash = new Map<number, string[]>();

  constructor(words: Iterable<string>) {
    this.wanted = new Set([...words].filter((one) => WORDS.test(one)).sort((a, b) => a.length - b.length));
    for (const word of this.wanted) {
      const hash = hashOf(word);
      this.isWanted[hash] = 1;
      addTo(this.wordsByHash, hash, word);
    }
  }

  /** Calls `onWord` for each whole word, and for each whole run of words with hyphens between them. */
  scan(bytes: Buffer, onWord: OnWord): void {
    if (this.wordsByHash.size > FEW_WORDS) this.scanForAll(bytes, onWord);
    else this.scanFor([...this.wanted], bytes, onWord);
  }

  /** The same for a few of the words, one after the other. */
  scanFor(words: string[], bytes: Buffer, onWord: OnWord): void {
    for (const word of words) {
      for (let at = -1; this.wanted.has(word); ) {
        at = bytes.indexOf(word, at + 1, 'latin1');
        if (at === -1) break;
        if (!isInWord(bytes, at + word.length) && endsAt(bytes, word, at + word.length)) onWord(word, at);
      }
    }
  }

  private scanForAll(bytes: Buffer, onWord: OnWord): void {
    const place = { at: 0, hash: 0 };
    while (place.at < bytes.length) {
      toWantedEnd(bytes, this.isWanted, place);
      for (const word of this.wordsByHash.get(place.hash) ?? [])
        if (endsAt(bytes, word, place.at)) onWord(word, place.at - word.length);
    }
  }

  /** From now on the word is not reported. */
  forget(word: string): void {
    this.wanted.delete(word);
    const hash = hashOf(word);
    const others = this.wordsByHash.get(hash)?.filter((other) => other !== word) ?? [];
    if (others.length > 0) this.wordsByHash.set(hash, others);
    else this.wordsByHash.delete(hash);
    this.isWanted[hash] = Math.min(others.length, 1);
  }
}

/**
 * Moves to the end of the next word that has a wanted hash, or else of the bytes. Masks take the place of a branch at
 * each word's start and end, which a processor cannot predict.
 */
function toWantedEnd(bytes: Buffer, isWanted: Uint8Array, place: { at: number; hash: number }): void {
  const [masks, shares, length] = [IN_WORD, SHARES, bytes.length];
  let { at } = place;
  let hash = 0;
  for (; at < length; at++) {
    const code = bytes[at] as number;
    const mask = masks[code] as number;
    if (isWanted[hash & ~mask] === 1) break;
    hash = ((hash << 1) + (shares[code] as number)) & mask;
  }
  place.at = at;
  place.hash = hash;
}

/** That of a run of words is that of its last. */
function hashOf(word: string): number {
  let hash = 0;
  for (let at = 0; at < word.length; at++) {
    const code = word.charCodeAt(at);
    hash = ((hash << 1) + (SHARES[code] ?? 0)) & (IN_WORD[code] ?? 0);
  }
  return hash;
}

function endsAt(bytes: Buffer, word: string, end: number): boolean {
  const start = end - word.length;
  if (start < 0 || isInWord(bytes, start - 1)) return false;
  for (let at = 0; at < word.length; at++) if (bytes[start + at] !== word.charCodeAt(at)) return false;
  if (!word.includes('-')) return true;
  const hasMoreBefore = bytes[start - 1] === HYPHEN && isInWord(bytes, start - 2);
  return !hasMoreBefore && !(bytes[end] === HYPHEN && isInWord(bytes, end + 1));
}

function isInWord(bytes: Buffer, at: number): boolean {
  return IN_WORD[bytes[at] ?? 0] !== 0;
}
