import { expect, test } from 'vitest';
import { staleLink } from '../../src/claims/checks/stale-link.ts';
import { stalePath } from '../../src/claims/checks/stale-path.ts';
import { staleSymbol } from '../../src/claims/checks/stale-symbol.ts';
import { typoFinder, wordFinder } from '../../src/documents/like-names.ts';
import { isTypo } from '../../src/documents/names.ts';
import { gradesOf } from '../support/claims.ts';

/** Words of letters alone, of which no two are a typo apart. */
const WORDS = Array.from({ length: 300 }, (_, at) =>
  [...String(1000 + at)].map((digit) => 'bcdfghklmn'.charAt(Number(digit)).repeat(2)).join(''),
);
const lines = (lineOf: (word: string, at: number) => string, words = WORDS) => words.map(lineOf).join('\n');

test('of a long list of functions, only the one that the code lacks is reported', async () => {
  const code = { 'a.py': lines((word) => `def pour_${word}(): pass`) };
  const text = lines((word) => `- \`pour_${word}\``, [...WORDS, 'mead']);
  expect(await gradesOf(staleSymbol, [code], text)).toEqual(['warning pour_mead']);
});

test('of a long list of variables, only the one that nothing reads is reported', async () => {
  const code = { 'a.py': lines((word) => `os.getenv("INN_${word.toUpperCase()}")`) };
  const text = lines((word) => `- \`INN_${word.toUpperCase()}\``, [...WORDS, 'mead']);
  expect(await gradesOf(staleSymbol, [code], text)).toEqual(['warning INN_MEAD']);
});

test('a typo in a long tree is told with the file that it means', async () => {
  const files = Object.fromEntries([...WORDS, 'cellar'].map((word) => [`inn/${word}.py`, word]));
  const text = `\`\`\`\ninn/\n${lines((word) => `├── ${word}.py`, [...WORDS, 'celar'])}\n\`\`\``;
  expect(await gradesOf(stalePath, [files], text)).toEqual(['warning celar.py -> cellar.py']);
});

test('among many headings with one word in common, the rarer words pick the meant one', async () => {
  const text = `${lines((word) => `## Room ${word}\n`, [...WORDS, 'for guests'])}\nSee [it](#room-for-guest-only).`;
  expect(await gradesOf(staleLink, [{}], text)).toEqual(['warning #room-for-guest-only -> #room-for-guests']);
});

test('a command that leaves the checkout puts only the later lines of its block in doubt', async () => {
  const script = 'echo "draw two pints"\n';
  const history = [{ 'bin/tap.txt': script }, { 'bin/tap.txt': null, 'etc/tap.txt': script }];
  const text = '```sh\ncat bin/tap.txt\nssh cellar\ncat bin/tap.txt\n```';
  expect(await gradesOf(stalePath, history, text)).toEqual(
    ['safe', 'review'].map((safety) => `error bin/tap.txt -> etc/tap.txt (${safety})`),
  );
});

test.each([
  [10, ''],
  [1000, ' (safe)'],
])('the new path, %i words on in the same line, leaves the fix "%s"', async (count, fix) => {
  const history = [{ 'bin/tap.txt': 'two pints\n' }, { 'bin/tap.txt': null, 'etc/tap.txt': 'two pints\n' }];
  const text = `Read \`bin/tap.txt\` ${'and '.repeat(count)}\`etc/tap.txt\`.`;
  expect(await gradesOf(stalePath, history, text)).toEqual([`error bin/tap.txt -> etc/tap.txt${fix}`]);
});

test('the index of typos finds just what comparing with each name does', () => {
  const names = Array.from({ length: 4 ** 4 }, (_, at) => at.toString(4).padStart(4, '0'))
    .map((digits) => digits.replace(/\d/g, (digit) => 'abcd'.charAt(Number(digit))))
    .flatMap((name) => [name, `${name}a`]);
  const typosOf = typoFinder(names, String);
  for (const name of names) expect(typosOf(name).sort()).toEqual(names.filter((other) => isTypo(other, name)).sort());
});

test('the index of words takes a plural for its singular', () => {
  expect(wordFinder(['open-tabs', 'closeTab', 'table'], String)('tab_list')).toEqual(['open-tabs', 'closeTab']);
});
