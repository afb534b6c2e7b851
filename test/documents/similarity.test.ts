import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nearDuplicates } from '../../src/documents/similarity/near-duplicates.ts';
import { asWritten, passageWith } from '../../src/documents/similarity/overlap.ts';
import { rankByRelevance } from '../../src/documents/similarity/relevance.ts';
import { termsOf } from '../../src/documents/similarity/terms.ts';

const same = (text: string) => text;

test('terms ignore case, endings and common words, and keep paths whole', () => {
  expect(termsOf('The Caches were **evicting** `src/db.ts`')).toEqual(termsOf('a cache evicts src/db.ts.'));
  expect(termsOf('see src/db.ts')).toContain('src/db.ts');
  expect(termsOf('缓存失效')).toEqual(['缓存', '存失', '失效', '效']);
});

test('a rare term outranks a common one, and a part of a compound is found', () => {
  const texts = ['the build is slow', 'the build broke', 'a worktree-based setup lost its hooks', 'lunch'];
  expect(rankByRelevance(texts, same, 'build in worktrees')).toEqual([texts[2], texts[0], texts[1]]);
  expect(asWritten(texts[2], termsOf('worktrees'))).toEqual(['worktree-based']);
});

test('overlap is quoted as it is written', () => {
  const text = 'It rained. The Payment\n  sandbox rejects old cards.';
  expect(passageWith(text, termsOf('cards'))).toBe('The Payment sandbox rejects old cards.');
});

test('a copy with one word changed is found among any other texts, and nothing else is', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 200 }), fc.nat(), fc.nat(19), (count, pick, changed) => {
      const texts = Array.from({ length: count }, (_, text) =>
        Array.from({ length: 20 }, (_, word) => (word % 2 ? `w${word}` : `t${text}x${word}`)),
      );
      const original = texts[pick % count];
      const copy = original.with(changed, 'other9');
      const found = nearDuplicates([...texts, copy], (words) => words.join(' '), 0.8);
      expect(found.map(({ item, earlier }) => [item, earlier])).toEqual([[copy, original]]);
    }),
    { seed: 4, numRuns: 40 },
  );
});
