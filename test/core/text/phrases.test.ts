import { expect, test } from 'vitest';
import { amount, cutTo, listed } from '../../../src/core/text/phrases.ts';

test('an amount has its plural, and commas', () => {
  expect([amount(1, 'file'), amount(12000, 'entry', 'entries')]).toEqual(['1 file', '12,000 entries']);
});

test('a list never counts a single item', () => {
  expect([listed([...'abc'], 2), listed([...'abcd'], 2)]).toEqual(['a, b and c', 'a, b and 2 more']);
});

test('a cut splits no character', () => {
  expect([cutTo('😀😀😀', 3), cutTo('😀😀😀😀', 3), cutTo('abcd', 3)]).toEqual(['😀😀😀', '😀😀…', 'ab…']);
});
