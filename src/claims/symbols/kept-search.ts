import type { Absences } from '../../core/by-content/by-content.ts';
import { WordSearch } from '../../formats/source/word-search.ts';

/** A search for many words that remembers which contents lack them, so that no later search reads those again. */
export class KeptSearch {
  private readonly words: WordSearch;
  /** The bits of the words that are still wanted. */
  private wanted = 0n;
  /** Those of them that have no bit. */
  private readonly others = new Set<string>();

  constructor(
    private readonly absences: Absences,
    words: string[],
  ) {
    this.words = new WordSearch(words);
    for (const word of words) {
      const bit = absences.bitOf(word);
      if (bit === undefined) this.others.add(word);
      else this.wanted |= bit;
    }
  }

  /** The size of a content that is known to have none of the wanted words. Undefined if it has to be scanned. */
  sizeIfRuledOut(content: string | undefined): number | undefined {
    const known = content === undefined || this.others.size > 0 ? undefined : this.absences.of(content);
    return known && (known.lacks & this.wanted) === this.wanted ? known.size : undefined;
  }

  /** `size` is that of the content as it is stored, which may be in another encoding than `bytes`. */
  scan(content: string | undefined, size: number, bytes: Buffer, onWord: (word: string, offset: number) => void): void {
    let lacks = this.wanted;
    const seen = new Set<string>();
    this.words.scan(bytes, (word, offset) => {
      seen.add(word);
      onWord(word, offset);
    });
    for (const word of seen) lacks &= ~(this.absences.bitOf(word) ?? 0n);
    if (content !== undefined) this.absences.add(content, lacks, size);
  }

  forget(word: string): void {
    this.words.forget(word);
    this.others.delete(word);
    this.wanted &= ~(this.absences.bitOf(word) ?? 0n);
  }
}
