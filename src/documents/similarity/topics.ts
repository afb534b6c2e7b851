import { addTo } from '../../core/collections.ts';
import { memoByName } from '../../core/memo.ts';
import { isCompound, termsAndPartsOf } from './terms.ts';

/** A text as the weights of its terms. */
export interface Vector {
  weights: Map<string, number>;
  norm: number;
}

export interface Likeness {
  /** The cosine, from 0 to 1. */
  score: number;
  /** The terms that both texts have, the rarest first. */
  terms: string[];
}

/** In a log of three entries, a term that all have is still rare. This many other texts are imagined. */
const PRIOR = 30;
// These bound the work for one text, however many texts there are.
const MOST_KEYS = 10;
const MOST_HOLDERS = 12;
const MOST_CANDIDATES = 8;

/** Compares texts by the terms that are rare among them. */
export class Topics<Item> {
  private readonly holders = new Map<string, Item[]>();
  private readonly vectors = new Map<Item, Vector>();
  private readonly size: number;

  constructor(items: readonly Item[], textOf: (item: Item) => string) {
    const terms = items.map((item) => [item, new Set(termsAndPartsOf(textOf(item)))] as const);
    for (const [item, own] of terms) for (const term of own) addTo(this.holders, term, item);
    this.size = items.length;
    for (const [item, own] of terms) this.vectors.set(item, this.weigh(own));
  }

  vectorOf(item: Item): Vector {
    return this.vectors.get(item) ?? this.weigh(new Set());
  }

  /** For a text that is none of the items. */
  vectorOfText(text: string): Vector {
    return this.weigh(new Set(termsAndPartsOf(text)));
  }

  /** The items that share most of a text's rarest terms, the most alike first. Among many, the later ones are tried. */
  nearest(vector: Vector, isWanted: (item: Item) => boolean): ({ item: Item } & Likeness)[] {
    const votes = new Map<Item, number>();
    let keys = 0;
    for (const [term, weight] of vector.weights) {
      const others = this.holders.get(term)?.slice(-MOST_HOLDERS).filter(isWanted) ?? [];
      for (const other of others) votes.set(other, (votes.get(other) ?? 0) + weight);
      if (others.length > 0 && ++keys >= MOST_KEYS + vector.weights.size / 4) break;
    }
    const candidates = [...votes].sort((a, b) => b[1] - a[1]).slice(0, MOST_CANDIDATES);
    return candidates
      .map(([item]) => ({ item, ...likeness(vector, this.vectorOf(item)) }))
      .sort((a, b) => b.score - a.score);
  }

  private readonly weightOf = memoByName((term): number => {
    const rarity = Math.log((this.size + PRIOR) / ((this.holders.get(term)?.length ?? 0) + 1));
    // A number says little of a topic, and a compound's parts count already.
    return /^\d+$/.test(term) ? 0.5 : isCompound(term) ? rarity / 2 : rarity;
  });

  private weigh(terms: Set<string>): Vector {
    const weighted = [...terms].map((term): [string, number] => [term, this.weightOf(term)]);
    return {
      weights: new Map(weighted.sort((a, b) => b[1] - a[1])),
      norm: Math.sqrt(weighted.reduce((sum, [, weight]) => sum + weight ** 2, 0)),
    };
  }
}

/** Long texts share a smaller part of their terms than short ones do, even when they tell of one thing. */
export function isOneTopic({ score, terms: { length } }: Likeness): boolean {
  return score >= (length >= 10 ? 0.2 : length >= 6 ? 0.25 : length >= 3 ? 0.32 : length === 2 ? 0.5 : 0.99);
}

export function likeness(a: Vector, b: Vector): Likeness {
  const terms: string[] = [];
  let product = 0;
  for (const [term, weight] of a.weights) {
    if (!b.weights.has(term)) continue;
    terms.push(term);
    product += weight ** 2;
  }
  return { score: product / (a.norm * b.norm || 1), terms };
}
