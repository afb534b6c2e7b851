import type { Absences } from '../../core/by-content/by-content.ts';
import { FEW_WORDS, WordSearch } from '../../formats/source/word-search.ts';

/** A search for many words that remembers which contents lack them, so that no later search reads those again. */
export class KeptSearch {
  private readonly words: WordSearch;
  /** The bits of the words that are still wanted. */
  private wanted = 0n;
  /** The words by the place of their bits, counted from 1. */
  private readonly byPlace = new Map<number, string>();
  /** The wanted words that have no bit, since the table is full. While there is one, no content is ruled out. */
  private readonly others = new Set<string>();

  constructor(
    private readonly absences: Absences,
    words: string[],
  ) {
    this.words = new WordSearch(words);
    for (const word of words) {
      const bit = absences.bitOf(word);
      if (bit === undefined) this.others.add(word);
      else {
        this.wanted |= bit;
        this.byPlace.set(bit.toString(2).length, word);
      }
    }
  }

  /** The size of a content that is known to have none of the wanted words. Undefined if it has to be scanned. */
  sizeIfRuledOut(content: string | undefined): number | undefined {
    const known = this.known(content);
    return known && (known.lacks & this.wanted) === this.wanted ? known.size : undefined;
  }

  /** `size` is that of the content as it is stored, which may be in another encoding than `bytes`. */
  scan(content: string | undefined, size: number, bytes: Buffer, onWord: (word: string, offset: number) => void): void {
    let lacks = this.wanted;
    const seen = new Set<string>();
    const noting = (word: string, offset: number): void => {
      seen.add(word);
      onWord(word, offset);
    };
    const few = this.fewThatMayBeIn(content);
    if (few) this.words.scanFor(few, bytes, noting);
    else this.words.scan(bytes, noting);
    for (const word of seen) lacks &= ~(this.absences.bitOf(word) ?? 0n);
    if (content !== undefined) this.absences.add(content, lacks, size);
  }

  forget(word: string): void {
    this.words.forget(word);
    this.others.delete(word);
    this.wanted &= ~(this.absences.bitOf(word) ?? 0n);
  }

  private known(content: string | undefined): ReturnType<Absences['of']> {
    return content === undefined || this.others.size > 0 ? undefined : this.absences.of(content);
  }

  /** The wanted words that a content is not known to lack. Undefined if they are many. */
  private fewThatMayBeIn(content: string | undefined): string[] | undefined {
    const known = this.known(content);
    if (!known) return undefined;
    const bits = (this.wanted & ~known.lacks).toString(2);
    const words: string[] = [];
    for (let at = bits.indexOf('1'); at !== -1; at = bits.indexOf('1', at + 1))
      if (words.push(this.byPlace.get(bits.length - at) ?? '') > FEW_WORDS) return undefined;
    return words;
  }
}
