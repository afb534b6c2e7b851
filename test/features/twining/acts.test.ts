import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { repository } from '../../support/project.ts';
import {
  ARCHIVE,
  BOARD,
  decision,
  ENTITIES,
  entity,
  filesBackend,
  INDEX,
  jsonIn,
  linesIn,
  NOW,
  post,
  RELATIONS,
  relation,
  sqliteBackend,
  store,
} from '../../support/store.ts';

const act = (project, ...words: string[]) => project.json('store', ...words, ...NOW);

describe.each([
  ['files', filesBackend, '.twining/decisions/d.json', (project) => linesIn(project, BOARD)],
  [
    'sqlite',
    sqliteBackend,
    '.twining/records/decisions/d.json',
    (project) =>
      fs
        .readdirSync(project.path('.twining/records/posts/2026-06'))
        .map((name) => jsonIn(project, `.twining/records/posts/2026-06/${name}`)),
  ],
])('on the %s backend', (_, backend, file, postsOf) => {
  test('records are archived with their reasons, and a decision comes back as it was', () => {
    const project = repository(backend({ decisions: [decision('d', { status: 'provisional' })], posts: [post('p')] }));
    const text = project.read(file);
    const words = ['archive-stale', 'd', 'p', 'p', 'none', '--reason', 'Rewritten'];
    expect(act(project, ...words)).toMatchObject({ executed: false });
    expect(act(project, ...words, '--execute').result).toEqual({
      archived_decisions: ['d'],
      archived_entries: ['p'],
      not_found: ['none'],
      total_archived: 2,
    });
    expect(jsonIn(project, file)).toMatchObject({ status: 'archived', archived_from: 'provisional' });
    expect(linesIn(project, ARCHIVE)).toMatchObject([
      { id: 'p', dismissed: { dismissed_by: 'archive_stale', reason: 'Rewritten' } },
    ]);
    expect(postsOf(project)).toMatchObject([
      {
        summary: 'Archived 2 stale items via housekeeping',
        detail: 'Reason: Rewritten\nDecisions: d\nBlackboard entries: p',
      },
    ]);
    expect(act(project, ...words, '--execute').plan).toEqual([]);
    expect(act(project, 'unarchive', 'd', 'p').result).toEqual({
      restored: ['d'],
      assumed_active: [],
      not_archived: [],
      not_found: ['p'],
    });
    expect(project.read(file)).toBe(text);
  });

  test('an amendment adds only what is new', () => {
    const project = repository(backend({ decisions: [decision('d', { affected_files: ['a.ts'] })] }));
    const words = [
      'amend',
      'd',
      '--add-affected-files',
      'a.ts',
      'b.ts',
      'b.ts',
      '--add-affected-symbols',
      'f(a, b)',
      '--agent-id',
      'helper',
    ];
    expect(act(project, ...words).result).toEqual({
      id: 'd',
      status: 'active',
      added_files: ['b.ts'],
      added_symbols: ['f(a, b)'],
      already_present: ['a.ts'],
    });
    expect(jsonIn(project, file)).toMatchObject({
      affected_files: ['a.ts', 'b.ts'],
      amendments: [{ amended_by: 'helper', added_files: ['b.ts'] }],
    });
    expect(postsOf(project)).toMatchObject([
      { summary: 'Amended decision d: +1 file(s), +1 symbol(s)', agent_id: 'helper' },
    ]);
    expect(act(project, ...words).plan).toEqual([]);
    expect(project.findings(...NOW)).toEqual([]);
  });
});

test('promise 6: without ids, the candidates of the review are archived, each with its reason', () => {
  const project = store({ decisions: [decision('gone', { affected_files: ['gone.ts'] }), decision('fine')] });
  expect(act(project, 'archive-stale', '--execute').result.archived_decisions).toEqual(['gone']);
  expect([jsonIn(project, INDEX)[0].status, linesIn(project, BOARD)[0].detail]).toEqual([
    'archived',
    expect.stringContaining('  gone: 1 of its 1 files is gone'),
  ]);
});

test('a status that has to be assumed is a warning on the board', () => {
  const project = store({ decisions: [decision('d', { status: 'archived' }), decision('live')] });
  expect(act(project, 'unarchive', 'd', 'live').result).toMatchObject({
    assumed_active: ['d'],
    not_archived: ['live'],
  });
  expect(linesIn(project, BOARD)).toMatchObject([{ entry_type: 'warning' }]);
});

test('an amendment reaches the index and the graph, and a broken graph does not stop it', () => {
  const graph = {
    entities: [entity('a.ts', 'lib'), entity('c', 'src', { name: 'd', type: 'concept' })],
    relations: [relation('r', 'a.ts', 'c', { properties: { origin: 'declared' } })],
  };
  const project = store({ decisions: [decision('d', { scope: 'src' })], ...graph });
  act(project, 'amend', 'd', '--add-affected-files', 'a.ts', 'b.ts');
  expect(jsonIn(project, INDEX)[0].affected_files).toEqual(['a.ts', 'b.ts']);
  expect(jsonIn(project, ENTITIES).map(({ name, properties }) => [name, properties.scope])).toEqual([
    ['a.ts', 'lib,src'],
    ['d', 'src'],
    ['b.ts', 'src'],
  ]);
  expect(jsonIn(project, RELATIONS).map(({ target, properties }) => [target, properties.origin])).toEqual([
    ['c', 'declared'],
    ['c', 'derived'],
  ]);
  expect(act(project.write({ [RELATIONS]: '[' }), 'amend', 'd', '--add-affected-files', 'c.ts').result).toMatchObject({
    added_files: ['c.ts'],
    graph_error: expect.stringContaining(RELATIONS),
  });
});

test.each([
  [['amend', '../d', '--add-affected-files', 'a'], 'invalid-input'],
  [['amend', 'd'], 'invalid-input'],
  [['amend', 'd', '--add-affected-files', ' '], 'invalid-input'],
  [['amend', 'other', '--add-affected-files', 'a'], 'unknown-decision'],
  [['archive-stale', '', '--execute'], 'usage'],
  [['unarchive', 'none'], 'unknown-decision'],
  [['archive-stale', 'none', '--execute'], 'unknown-decision'],
  [['unarchive', 'a/b'], 'invalid-input'],
])('store %j is refused as %s', (words, code) => {
  const project = store({ decisions: [decision('d')] });
  expect([act(project, ...words).error.code, project.git('status', '--porcelain')]).toEqual([code, '']);
});

test.each([[['archive-stale', 'none', 'd', '--execute']], [['unarchive', 'none', 'd']]])(
  'store %j goes on if it knows one of the ids',
  (words) => {
    expect(act(store({ decisions: [decision('d')] }), ...words)).toMatchObject({
      exit: 0,
      result: { not_found: ['none'] },
    });
  },
);
