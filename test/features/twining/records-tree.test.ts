// The sqlite backend's tree, in which each record is a file and git keeps no empty folder.

import fs from 'node:fs';
import { expect, test } from 'vitest';
import { repository } from '../../support/project.ts';
import { decision, entity, exported, NOW, post, relation, sqliteBackend, tidy } from '../../support/store.ts';

const RECORDS = '.twining/records';
const AMEND = ['store', 'amend', 'd', '--add-affected-files', 'a.ts', ...NOW];

test('without a folder of relations nothing is pruned, also after an amendment', () => {
  const project = repository(sqliteBackend({ decisions: [decision('d')], entities: [entity('older')] }));
  const quiet = { exit: 0, notes: [expect.stringContaining('No entity is pruned')] };
  expect(project.json('check', ...NOW)).toMatchObject({ ...quiet, findings: [] });
  expect(project.json(...AMEND).result).toMatchObject({
    added_files: ['a.ts'],
    graph_error: expect.stringContaining('graph/relations is missing'),
  });
  expect(project.json('fix', ...NOW)).toMatchObject({ ...quiet, plan: [] });
  expect(tidy(project)).toMatchObject({ ...quiet, plan: [] });
});

test.each(['.twining', 'linked'])(
  'undo leaves the folder of each kind in %s, and says that a server lags',
  (folder) => {
    const project = repository({
      [`${folder}/records/decisions/d.json`]: exported(decision('d')),
      ...(folder === 'linked' && { '.twining': { link: folder } }),
    });
    project.run(...AMEND);
    expect(project.json('undo').notes).toEqual([expect.stringContaining('after a restart')]);
    const kinds = ['posts', 'graph/entities', 'graph/relations'];
    expect(kinds.map((kind) => fs.readdirSync(project.path(`${RECORDS}/${kind}`)))).toEqual([[], [], []]);
    expect(project.git('status', '--porcelain')).toBe('');
  },
);

test('fix says that a server lags', () => {
  const project = repository(sqliteBackend({ posts: [post('a'), post('b')] }));
  expect(project.run('fix', '--execute', ...NOW).stdout).toContain('after a restart');
});

test('check and fix keep to the paths that they are given', () => {
  const may = `${RECORDS}/posts/2026-05/c.json`;
  const project = repository({
    ...sqliteBackend({
      posts: [post('a'), post('b')],
      entities: [entity('x'), entity('y')],
      relations: [relation('r', 'p', 'q')],
    }),
    [may]: exported(post('c', { timestamp: '2026-05-01T00:00:00.000Z' })),
  });
  const removedBy = (path: string) =>
    project.json('fix', path, ...NOW).plan.flatMap((one) => (one.op === 'remove' ? one.path : []));
  expect(project.findings(`${RECORDS}/posts/2026-05`, ...NOW)).toEqual([
    `${may}:1 warning store-duplicate c.json (safe)`,
  ]);
  expect(removedBy(`${RECORDS}/posts/2026-06`)).toEqual([`${RECORDS}/posts/2026-06/b.json`]);
  expect(removedBy(`${RECORDS}/graph/entities/y.json`)).toEqual([`${RECORDS}/graph/entities/y.json`]);
});
