import { termsAndPartsOf } from './terms.ts';

// The usual constants of BM25.
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

/** The items that share a term with the query, the most relevant first. Equal scores keep their order. */
export function rankByRelevance<Item>(items: readonly Item[], textOf: (item: Item) => string, query: string): Item[] {
  const sought = [...new Set(termsAndPartsOf(query))];
  const texts = items.map((item) => {
    const terms = termsAndPartsOf(textOf(item));
    return {
      item,
      length: terms.length,
      counts: sought.map((term) => terms.reduce((count, other) => count + Number(other === term), 0)),
    };
  });
  const meanLength = texts.reduce((sum, { length }) => sum + length, 0) / texts.length || 1;
  const weights = sought.map((_, at) => {
    const frequency = texts.filter(({ counts }) => counts[at]).length;
    return Math.log(1 + (texts.length - frequency + 0.5) / (frequency + 0.5));
  });
  const scored = texts.map(({ item, length, counts }) => {
    const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / meanLength);
    return {
      item,
      score: counts.reduce((sum, count, at) => sum + ((weights[at] ?? 0) * count) / (count + damping), 0),
    };
  });
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}
