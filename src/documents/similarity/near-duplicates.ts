import { addTo } from '../../core/collections.ts';
import { termsOf } from './terms.ts';

export interface NearDuplicate<Item> {
  item: Item;
  /** The earlier item that is most like it. */
  earlier: Item;
  /** The share of their terms and pairs of terms that both have, from 0 to 1. */
  similarity: number;
}

// These two bound the work for one text, however many texts are alike.
const MOST_KEYS = 12;
const MOST_CANDIDATES_PER_KEY = 4;

/**
 * Each item that is at least `threshold` like an earlier one. Two such texts must share one of their rarest features,
 * so only those are looked up, and no text is compared with all the others. Words such as "not" are no terms: whether
 * the two agree is the caller's question.
 */
export function nearDuplicates<Item>(
  items: readonly Item[],
  textOf: (item: Item) => string,
  threshold: number,
): NearDuplicate<Item>[] {
  const numbers = new Map<string, number>();
  const texts = items.map((item) => ({ item, features: featuresOf(termsOf(textOf(item)), numbers) }));
  const countOf = counted(texts.map(({ features }) => features));
  const holders = new Map<number, typeof texts>();
  const found: NearDuplicate<Item>[] = [];
  for (const text of texts) {
    const { item, features } = text;
    const shared = features.filter((feature) => countOf(feature) > 1);
    const spare = shared.length - Math.ceil(threshold * features.length);
    if (spare < 0) continue;
    const keys = shared.sort((a, b) => countOf(a) - countOf(b) || a - b).subarray(0, Math.min(spare + 1, MOST_KEYS));
    const candidates = new Set<typeof text>();
    for (const key of keys)
      for (const other of holders.get(key)?.slice(-MOST_CANDIDATES_PER_KEY) ?? []) candidates.add(other);

    let best: NearDuplicate<Item> | undefined;
    for (const other of candidates) {
      const similarity = jaccard(features, other.features);
      if (similarity >= threshold && similarity > (best?.similarity ?? 0))
        best = { item, earlier: other.item, similarity };
    }
    if (best) found.push(best);
    // The first of equal texts stands for them all.
    if (best?.similarity !== 1) for (const key of keys) addTo(holders, key, text);
  }
  return found;
}

/** Sorted, each once. */
function featuresOf(terms: string[], numbers: Map<string, number>): Int32Array {
  const features = new Int32Array(Math.max(terms.length * 2 - 1, 0));
  let [at, previous] = [0, 0];
  for (const term of terms) {
    const number = numbers.get(term) ?? scrambled(numbers.size + 1);
    numbers.set(term, number);
    if (at > 0) features[at++] = scrambled(Math.imul(previous, 31) + number);
    features[at++] = number;
    previous = number;
  }
  return features.sort().filter((feature, index) => index === 0 || feature !== features[index - 1]);
}

function scrambled(number: number): number {
  const mixed = Math.imul(number ^ (number >>> 16), 0x45d9f3b);
  return Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) ^ (mixed >>> 13);
}

/** A table is far smaller than a map. Features that share a slot seem more common, which loses no match. */
function counted(texts: Int32Array[]): (feature: number) => number {
  const total = texts.reduce((sum, { length }) => sum + length, 1);
  const counts = new Uint8ClampedArray(2 ** Math.ceil(Math.log2(total * 4)));
  const mask = counts.length - 1;
  for (const features of texts)
    for (const feature of features) counts[feature & mask] = (counts[feature & mask] ?? 0) + 1;
  return (feature) => counts[feature & mask] ?? 0;
}

function jaccard(one: Int32Array, other: Int32Array): number {
  let shared = 0;
  for (let [a, b] = [0, 0]; a < one.length && b < other.length; ) {
    const difference = (one[a] ?? 0) - (other[b] ?? 0);
    if (difference === 0) shared++;
    if (difference <= 0) a++;
    if (difference >= 0) b++;
  }
  return shared / (one.length + other.length - shared);
}
