// What is proposed for the archive or for an amendment, and what is not.

import { expect, test } from 'vitest';
import { source } from '../../support/project.ts';
import { decision, NOW, post, store, tidy } from '../../support/store.ts';

const naming = (...paths: string[]) => paths.map((path, at) => decision(`d${at}`, { affected_files: [path] }));

test('in a shallow clone a missing file may have been renamed', () => {
  const project = store({ decisions: naming('lib/one.ts') }, { 'lib/one.ts': source('one') });
  project.write({ '.git/shallow': `${project.move('lib/one.ts', 'lib/uno.ts')}\n` });
  expect(project.json('store', 'archive-stale', '--execute', ...NOW)).toMatchObject({
    exit: 0,
    plan: [],
    notes: [expect.stringContaining('shallow clone')],
  });
});

test('globs, symbols, ignored files and addresses are not gone, but a deleted file that looks like one is', () => {
  const unknown = [
    'src/[ab].ts',
    'src/a.ts:foo',
    'src/a.ts::Cart.add',
    'dist/app.js',
    'dist',
    '.env',
    'example.com/x/y',
  ];
  const gone = ['app/[id]/page.tsx', 'example.org/index.html'];
  const project = store(
    { decisions: naming(...gone, ...unknown) },
    { '.gitignore': 'dist/\n.env\n', 'src/a.ts': '', ...Object.fromEntries(gone.map((path) => [path, source(path)])) },
  );
  project.commit('Drop', { app: null, 'example.org': null });
  expect(tidy(project, '--staleness-review').result.staleness_review.candidates.map(({ id }) => id)).toEqual([
    'd0',
    'd1',
  ]);
});

test('the merge sweep prints every candidate, since it will not again, and says when it notes the branches', () => {
  const posts = Array.from({ length: 12 }, (_, at) =>
    post(`post-${at}-`, { summary: `Text ${at}`, provenance: { branch: 'work' } }),
  );
  const project = store({ posts });
  const sweep = () => project.run('store', 'housekeeping', '--merge-sweep', '--execute', ...NOW).stdout;
  sweep();
  project.git('branch', 'work');
  expect(sweep()).toContain('note the 2 branches');
  project.git('branch', '-D', 'work');
  expect(sweep().match(/post-\d+-/g)).toEqual(posts.map(({ id }) => id));
});

const stale = (project, ...flags: string[]) =>
  Object.fromEntries(
    tidy(project, '--staleness-review', ...flags).result.staleness_review.candidates.map(({ id, score }) => [
      id,
      Number(score.toFixed(2)),
    ]),
  );
const ANY_SCORE = { '.twining/config.yml': 'housekeeping:\n  staleness_threshold: 0\n' };

test('a file that was renamed is not gone, and a path outside the project is unknown', () => {
  const decisions = [
    decision('renamed', { scope: 'src/old/', affected_files: ['src/old/cart.ts'] }),
    decision('deleted', { scope: 'lib/ + docs/x.md§2', affected_files: ['lib/gone.ts'] }),
    decision('unknown', {
      scope: '~/.config/x',
      affected_files: ['~/.zshrc', '/etc/hosts', 'src/**/*.ts', 'https://example.com/a', '../beside.ts'],
    }),
    decision('half', { affected_files: ['lib/gone.ts', '', '~/x'] }),
  ];
  const project = store(
    { decisions },
    { ...ANY_SCORE, 'src/old/cart.ts': source('cart'), 'src/old/tax.ts': source('tax'), 'lib/gone.ts': source('gone') },
  );
  project.move('src/old', 'src/new');
  project.move('src/new/cart.ts', 'src/new/basket.ts');
  const commit = project.commit('Drop', { lib: null });
  expect(stale(project)).toEqual({ deleted: 0.99, half: 0.5 });
  expect(tidy(project, '--staleness-review').result.staleness_review.candidates[0].reasons[1].detail).toContain(
    `deleted in ${commit.slice(0, 7)}`,
  );
});

test('a gone branch weighs only with much else, and not if a remote has it or the clone is shallow', () => {
  const on = (branch: string, ...affected_files: string[]) => ({ provenance: { branch }, affected_files });
  const project = store(
    {
      decisions: [
        decision('one', on('merged', 'x.ts', 'a', 'b', 'c')),
        decision('half', on('merged', 'x.ts', 'a')),
        decision('remote', on('feature/far')),
      ],
    },
    { ...ANY_SCORE, a: '', b: '', c: '' },
  );
  project.git('update-ref', 'refs/remotes/origin/feature/far', 'HEAD');
  expect(stale(project)).toEqual({ half: 0.95, one: 0.55 });
  project.write({ '.git/shallow': `${project.git('rev-parse', 'HEAD')}\n` });
  expect(stale(project)).toEqual({});
  expect(tidy(project, '--merge-sweep')).toMatchObject({ plan: [], result: { merge_sweep: { enumerated: false } } });
});

test('the merge sweep lists the records of deleted branches, and undo brings its snapshot back', () => {
  const project = store(
    {
      decisions: [decision('d', { provenance: { branch: 'work' } })],
      posts: [post('p', { provenance: { branch: 'pushed' } })],
    },
    ANY_SCORE,
  );
  for (const branch of ['work', 'pushed']) project.git('branch', branch);
  expect(tidy(project, '--merge-sweep', '--execute').result.merge_sweep).toMatchObject({
    initial_record: true,
    since: null,
    current_branches: ['main', 'pushed', 'work'],
  });
  project.git('update-ref', 'refs/remotes/origin/pushed', 'HEAD');
  project.git('branch', '-D', 'work', 'pushed');
  const swept = (...flags: string[]) =>
    tidy(project, '--merge-sweep', ...flags).result.merge_sweep.candidates.map(({ id }) => id);
  expect(stale(project, '--merge-sweep')).toEqual({});
  expect([swept('--execute'), swept()]).toEqual([['d'], []]);
  project.run('undo');
  expect(swept('--execute')).toEqual(['d']);
  project.git('update-ref', '-d', 'refs/remotes/origin/pushed');
  expect(swept()).toEqual(['p']);
});

test('candidates for an amendment come from the scope, by the words of the decision', () => {
  const scoped = (id: string, scope: string) => decision(id, { scope, summary: 'Use the cart cache' });
  const project = store(
    {
      decisions: [
        scoped('a', 'src/'),
        scoped('b', 'gone/'),
        scoped('c', '../x'),
        scoped('d', '.'),
        scoped('e', 'project'),
      ],
    },
    { 'src/cart.ts': '', 'src/cache/cart.ts': '', 'src/the.ts': '', 'src/dist/cart.js': '' },
  );
  expect(tidy(project, '--amend-candidates').result.amend_candidates).toMatchObject({
    ...{ decisions_scanned: 3, skipped_project_scope: 2, scope_missing: 1, scope_outside_root: 1 },
    decisions_with_candidates: [
      {
        id: 'a',
        candidates: [
          { file: 'src/cache/cart.ts', overlap: 2 },
          { file: 'src/cart.ts', overlap: 1 },
        ],
      },
    ],
  });
});
