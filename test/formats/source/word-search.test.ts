import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FEW_WORDS, WordSearch } from '../../../src/formats/source/word-search.ts';

const WORDS = ['a', 'ab', 'b', 'a-b', 'a_b', 'b-a-b'];
const ABSENT = Array.from({ length: FEW_WORDS }, (_, at) => `absent${at}`);

function placesOf(words: string[], text: string) {
  const places: string[] = [];
  new WordSearch(words).scan(Buffer.from(text), (word, offset) => places.push(`${offset} ${word}`));
  return places.sort();
}

test('it finds whole words, and whole runs of them', () => {
  expect(placesOf(WORDS, 'abc a-b a-b-c')).toEqual(['10 b', '4 a', '4 a-b', '6 b', '8 a']);
});

test('a few words are found in the same places as among many', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'aabb-_ é\n'), maxLength: 40 });
  fc.assert(
    fc.property(texts, (text) => {
      expect(placesOf(WORDS, text)).toEqual(placesOf([...WORDS, ...ABSENT], text));
    }),
    { seed: 1, numRuns: 300 },
  );
});
