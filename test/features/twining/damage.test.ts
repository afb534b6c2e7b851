// Stores that are damaged or incomplete.

import fs from 'node:fs';
import { expect, test } from 'vitest';
import {
  BOARD,
  day,
  decision,
  entity,
  INDEX,
  jsonIn,
  lines,
  METRICS,
  NOW,
  post,
  RELATIONS,
  store,
  tidy,
} from '../../support/store.ts';

const FILE = '.twining/decisions/d.json';
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

test('a row that lacks a field is damage, gets no twin, and hinders no other repair', () => {
  const project = store({ decisions: [decision('d')] });
  project.write({ [INDEX]: JSON.stringify([decision('d', { scope: undefined })]) });
  expect(project.findings(...NOW)).toEqual([`${INDEX}:1 warning store-index d`]);
  expect(tidy(project, '--repair-index', '--execute').plan).toEqual([]);
  project.write({ '.twining/decisions/hidden.json': JSON.stringify(decision('hidden')) });
  project.run('fix', '--execute', ...NOW);
  expect(jsonIn(project, INDEX).map(({ id }) => id)).toEqual(['d', 'hidden']);
});

test('check names broken relations though there is no entity, and a broken metric', () => {
  const project = store({}, { [RELATIONS]: '[{', [METRICS]: lines({ timestamp: day(29) }, '{"cut') });
  const { exit, checks } = project.json('check', ...NOW);
  expect([exit, checks.filter(({ status }) => status === 'failed')]).toMatchObject([
    2,
    [{ id: 'store-orphan', reason: expect.stringContaining(RELATIONS) }],
  ]);
  expect(project.findings(...NOW)).toEqual([`${METRICS}:2 warning store-index metrics.jsonl`]);
});

test('a decision in UTF-16 is reported, and not promoted', () => {
  const project = store({ decisions: [decision('d', { status: 'provisional' })] });
  project.write({ [FILE]: utf16(project.read(FILE)) });
  expect(project.findings('--only', 'store-index', ...NOW)).toEqual([`${FILE}:1 warning store-index d.json`]);
  expect(tidy(project, '--promote-provisionals', '--execute')).toMatchObject({ exit: 2, plan: [] });
});

test('an index with a byte order mark is broken, and its repair is a success', () => {
  const project = store({ decisions: [decision('d'), decision('new', { supersedes: 'd' })] });
  const text = project.read(INDEX);
  project.write({ [INDEX]: `\ufeff${text}` });
  expect(project.findings(...NOW)).toEqual([`${INDEX}:1 error store-index index.json (review)`]);
  expect(tidy(project, '--repair-index', '--execute')).toMatchObject({
    exit: 0,
    notes: [expect.stringContaining('builds it anew')],
    result: { failed_passes: [], index_repair: { repaired: 2 }, superseded_backfill: { fixed: 1 } },
  });
  expect(project.read(INDEX)).toBe(text);
});

test.each([
  [
    'active',
    [
      ['archive-stale', 'd', '--execute'],
      ['unarchive', 'd'],
    ],
  ],
  ['archived', [['unarchive', 'd']]],
])('a superseded decision that the index calls %s does not come back to life', (status, commands) => {
  const project = store(
    { decisions: [decision('d', { status })] },
    { [FILE]: JSON.stringify(decision('d', { status: 'superseded' })) },
  );
  for (const words of commands) project.run('store', ...words, ...NOW);
  expect([jsonIn(project, FILE).status, jsonIn(project, INDEX)[0].status]).toEqual(['superseded', 'superseded']);
});

test('an audit post that the board cannot take is named', () => {
  const project = store({ decisions: [decision('d')] }, { [BOARD]: utf16(lines(post('a'))) });
  for (const words of [
    ['archive-stale', 'd', '--execute'],
    ['unarchive', 'd'],
    ['amend', 'd', '--add-affected-files', 'a'],
  ])
    expect(project.run('store', ...words, ...NOW).stdout).toContain(`The board gets no post about this: ${BOARD}`);
});

test('an archive that leads out of the project is promised nothing, and stops nothing else', () => {
  const project = store({ posts: [post('a'), post('b')], entities: [entity('alone')] });
  project.write({ '.twining/archive': { link: project.home } });
  expect(project.findings('--only', 'store-duplicate,store-warning', ...NOW)).toEqual([
    `${BOARD}:1 warning store-duplicate blackboard.jsonl`,
  ]);
  for (const flags of [[], ['--execute']])
    expect(tidy(project, ...flags)).toMatchObject({
      exit: 2,
      result: { failed_passes: [{ pass: 'deduplicate' }], deduplicated: { removed: 0 }, graph_pruned: { removed: 1 } },
    });
  expect(fs.readdirSync(project.home)).toEqual([]);
});

test('a warning from the future has no negative age', () => {
  const project = store({ posts: [post('w', { entry_type: 'warning', timestamp: day(90) })] });
  for (const words of [
    ['check', '--all'],
    ['store', 'housekeeping'],
  ])
    expect(project.run(...words, ...NOW).stdout).toContain('dated in the future');
});
