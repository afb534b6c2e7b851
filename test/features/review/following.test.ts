// Small cases of how an entry follows its statement and its code. They run in this process.

import { expect, test } from 'vitest';
import { staleStatement } from '../../../src/features/review/index.ts';
import { openReview, recordReview, verifyAnswer } from '../../../src/features/review/on-request.ts';
import { type Commit, findingsAfter } from '../../support/claims.ts';
import { Project } from '../../support/project.ts';
import { CODE, GUIDE, WITNESSES } from '../../support/review.ts';

const retries = (value) => ({ 'src/client.py': CODE['src/client.py'].replace('= 3', `= ${value}`) });
const BROKEN = 'retried 3 times -> retried 5 times (review)';

/** `witnessesOf` gets the text and the number of each passage that is due. Nothing may be dropped. */
async function foundAfter(files: Commit, witnessesOf, change: Commit, paths: string[] = []) {
  const { root, env } = new Project(files);
  const review = await openReview({ cwd: root, env, paths });
  const items = review.queue.chosen.map((passage, at) => ({
    id: passage.id,
    witnesses: witnessesOf(passage.document.markdown.file.slice(passage), at),
  }));
  const { plan, dropped } = await recordReview(
    review,
    await verifyAnswer(review.project.context, review.queue.all, items),
  );
  expect(dropped).toEqual([]);
  const ledger = Object.fromEntries(plan.operations.map(({ path, content }) => [path, content.toString()]));
  return (await findingsAfter(staleStatement, [files, ledger, change])).map(
    ({ file, line, subject, suggestion, fix }) =>
      [`${file}:${line}`, subject, suggestion && `-> ${suggestion}`, fix && `(${fix.safety})`]
        .filter(Boolean)
        .join(' '),
  );
}

const usual = (text) => WITNESSES.filter(({ quote }) => text.includes(quote));

test.each([
  ['a value grows a digit', retries(30), ['CLAUDE.md:5 retried 3 times -> retried 30 times (review)']],
  ['the code is laid out anew', { 'src/client.py': 'MAX_RETRIES   =\n  3\n' }, []],
  ['its file is deleted', { 'src/client.py': null }, ['CLAUDE.md:5 retried 3 times']],
  ['its file is renamed', { 'src/client.py': null, 'lib/http.py': CODE['src/client.py'] }, []],
  ['its line moves to another file', { 'src/client.py': 'import limits\n', 'src/limits.py': 'MAX_RETRIES = 3\n' }, []],
  [
    'a member comes',
    { 'modules/stock/main.py': 'x = 1\n' },
    ['CLAUDE.md:9 There are 2 modules -> There are 3 modules (review)'],
  ],
  ['a file comes inside a member', { 'modules/cart/tax.py': 'x = 1\n' }, []],
  [
    'what was missing arrives',
    { 'modules/till/refunds.py': 'def refund():\n    pass\n' },
    ['CLAUDE.md:9 Refunds are not implemented'],
  ],
  [
    'the statement is rewrapped',
    { ...retries(5), 'CLAUDE.md': GUIDE.replace('retried 3', 'retried\n3') },
    [`CLAUDE.md:5 retried\n3 times -> retried\n5 times (review)`],
  ],
  [
    'its sentence is edited',
    { ...retries(5), 'CLAUDE.md': GUIDE.replace('A failed', 'Each failed') },
    [`CLAUDE.md:5 ${BROKEN}`],
  ],
  ['the statement is mended', { ...retries(30), 'CLAUDE.md': GUIDE.replace('3 times', '30 times') }, []],
  ['the document is renamed', { ...retries(5), 'CLAUDE.md': null, 'AGENTS.md': GUIDE }, [`AGENTS.md:5 ${BROKEN}`]],
  [
    'the statement moves to another document',
    {
      ...retries(5),
      'CLAUDE.md': GUIDE.replace(/A failed.*/, 'Be patient.'),
      'src/CLAUDE.md': 'A failed call is retried 3 times.\n',
    },
    [`src/CLAUDE.md:1 ${BROKEN}`],
  ],
  ['the document is deleted', { ...retries(5), 'CLAUDE.md': null }, []],
  [
    'the document is split into imports',
    {
      ...retries(5),
      'CLAUDE.md': '@docs/a.md\n@docs/b.md\n',
      'docs/a.md': GUIDE.split('## Parts')[0],
      'docs/b.md': GUIDE.split('times.')[1],
    },
    [`docs/a.md:5 ${BROKEN}`],
  ],
])('when %s', async (_, change, expected) => {
  expect(await foundAfter({ 'CLAUDE.md': GUIDE, ...CODE }, usual, change)).toEqual(expected);
});

const RETRIES = WITNESSES[0].fact;

test.each([
  ['a table', '| Key | Value |\n|---|---|\n| retries | 3 |\n', '| retries | 3 |', undefined, 3],
  ['a list', '- fast\n- 3 tries\n', '- 3 tries', '- quick\n- 3 tries\n', 2],
  ['a code block', 'So:\n\n```py\ntries = 3\n```\n', '```py\ntries = 3', undefined, 3],
  ['front matter', '---\ndescription: Tries 3 times\n---\nBe brief.\n', 'Tries 3 times', undefined, 2],
  ['emphasis', 'It is _tried 3 times_ and __no more__.\n', 'tried 3 times', undefined, 1],
  ['a block quote', '> It is tried\n> 3 times.\n', 'tried 3 times', undefined, 1],
  ['Russian', 'Запрос повторяется 3 раза.\n', 'повторяется 3 раза', undefined, 1],
  ['Korean', '요청은 최대 3번 재시도됩니다.\n', '3번 재시도', undefined, 1],
  ['Chinese that is wrapped later', '失败的请求会重试3次。\n', '请求会重试3次', '失败的请求会\n重试3次。\n', 1],
  ['Japanese that is wrapped', '失敗した要求は\n3回まで再試行する。\n', '要求は3回まで', undefined, 1],
  [
    'Japanese that is joined later',
    '要求は\n3回まで再試行する。\n',
    '要求は\n3回まで',
    '要求は3回まで再試行する。\n',
    1,
  ],
])('a quotation in %s', async (_, text, quote, later, line) => {
  const change = { ...retries(5), 'CLAUDE.md': later ?? text };
  const found = await foundAfter({ 'CLAUDE.md': text, ...CODE }, () => [{ quote, fact: RETRIES }], change);
  expect(found).toEqual([expect.stringMatching(new RegExp(`^CLAUDE.md:${line} [^5]*-> [^3]*5[^3]*$`))]);
});

const TWO = { 'limits.py': 'READ_TRIES = 3\nWRITE_TRIES = 3\n' };
const WRITES = { 'limits.py': 'READ_TRIES = 3\nWRITE_TRIES = 5\n' };
const both = ['READ', 'WRITE'].map((name) => ({
  quote: '3 times',
  fact: { has: `${name}_TRIES = 3`, in: 'limits.py' },
}));
const eachItsOwn = (_, at) => [both[at]];

test.each([
  [
    'two sections',
    '## A\n\nReads go 3 times.\n\n## B\n\nWrites go 3 times.\n',
    eachItsOwn,
    '7 3 times -> 5 times (review)',
  ],
  [
    'equal paragraphs',
    '## A\n\nIt goes 3 times.\n\n## B\n\nIt goes 3 times.\n',
    eachItsOwn,
    '7 3 times -> 5 times (review)',
  ],
  [
    'equal sections',
    '## A\n\nOne.\n\n### Tries\n\n3 times.\n\n## B\n\nTwo.\n\n### Tries\n\n3 times.\n',
    (text, at) => (text.includes('Tries') ? [both[at >> 1]] : []),
    '15 3 times -> 5 times (review)',
  ],
  ['one list', '- read: 3 times\n- write: 3 times\n', () => both, '2 3 times'],
])('words that stand twice, in %s, are told apart', async (_, text, witnessesOf, expected) => {
  const files = { 'CLAUDE.md': text, ...TWO };
  expect(await foundAfter(files, witnessesOf, WRITES)).toEqual([`CLAUDE.md:${expected}`]);
  const mended = text.replace(/3 times(?!.*3 times)/s, '5 times');
  expect(await foundAfter(files, witnessesOf, { ...WRITES, 'CLAUDE.md': mended })).toEqual([]);
});

test("the ledger's folder is not counted among the project's", async () => {
  const files = { 'CLAUDE.md': 'There are 2 folders.\n', ...CODE };
  const witnesses = () => [{ quote: '2 folders', fact: { paths: '*/', count: 2 } }];
  expect(await foundAfter(files, witnesses, {})).toEqual([]);
  expect(await foundAfter(files, witnesses, { 'web/a.js': '' })).toEqual([
    'CLAUDE.md:1 2 folders -> 3 folders (review)',
  ]);
});

test('a page that no agent loads is followed through a rename', async () => {
  const change = { ...retries(5), 'docs/old.md': null, 'docs/new.md': GUIDE };
  expect(await foundAfter({ 'docs/old.md': GUIDE, ...CODE }, usual, change, ['docs'])).toEqual([
    `docs/new.md:5 ${BROKEN}`,
  ]);
});

test('a count that falls to one has no fix, since its noun would be wrong', async () => {
  const found = await foundAfter({ 'CLAUDE.md': GUIDE, ...CODE }, usual, { 'modules/till/main.py': null });
  expect(found).toEqual(['CLAUDE.md:9 There are 2 modules']);
});

test('a count may be given as text', async () => {
  const witnesses = () => [{ quote: '2 modules', fact: { paths: 'modules/*/', count: '2' } }];
  expect(await foundAfter({ 'CLAUDE.md': 'We have 2 modules.\n', ...CODE }, witnesses, {})).toEqual([]);
});
