import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CACHE_FOLDER } from '../../../src/core/state.ts';
import { savePlan } from '../../../src/engine/apply.ts';
import { undoRun } from '../../../src/engine/undo.ts';
import { start, withFaults } from '../../support/faults.ts';
import {
  applying,
  copy,
  create,
  edit,
  execute,
  MENDED,
  move,
  planOf,
  remove,
  runFolders,
  STALE,
  staleProject,
  treeOf,
} from '../../support/plans.ts';
import { Project } from '../../support/project.ts';
import { keepOnDisk } from '../../support/scratch.ts';
import { skipOnWindows } from '../../support/systems.ts';

keepOnDisk();

const isRoot = process.getuid?.() === 0;

test('the original of a multiply linked file is a copy, which a later write to the other name cannot reach', async () => {
  const project = new Project({ a: 'one', b: 'two', single: 'three' });
  for (const name of ['a', 'b']) fs.linkSync(project.path(name), project.path(`${name}-twin`));
  const { ino } = fs.statSync(project.path('single'));
  await execute(project, edit('a', 0, 'one', 'uno'), remove('b'), remove('single'));
  expect(fs.statSync(join(runFolders(project)[0] ?? '', 'originals/2')).ino).toBe(ino);
  await undoRun(project.write({ 'a-twin': 'later', 'b-twin': 'later' }));
  expect(['a', 'b', 'single'].map((path) => project.read(path))).toEqual(['one', 'two', 'three']);
});

test('a read-only or multiply linked file makes the fix one to review', () => {
  const project = staleProject();
  fs.chmodSync(project.path('CLAUDE.md'), 0o444);
  fs.linkSync(project.path('AGENTS.md'), join(project.home, 'twin.md'));
  const { findings, plan } = project.json('fix', '--execute');
  expect([findings.map(({ fix }) => fix), plan]).toEqual([['review', 'review'], []]);
  skipOnWindows('way to replace a read-only file');
  project.run('fix', '--execute', '--finding', findings.find(({ file }) => file === 'CLAUDE.md').id);
  expect([project.read('CLAUDE.md'), fs.statSync(project.path('CLAUDE.md')).mode & 0o777]).toEqual([MENDED, 0o444]);
});

test('a file with two names is edited once, and the link stays a link', () => {
  const project = staleProject({ 'GEMINI.md': { link: 'CLAUDE.md' } });
  expect(project.json('fix', '--execute').plan).toHaveLength(2);
  expect([project.read('CLAUDE.md'), fs.readlinkSync(project.path('GEMINI.md'))]).toEqual([MENDED, 'CLAUDE.md']);
});

test.runIf(isRoot)("a file keeps its owner, or the run is refused; a new one takes its folder's", async () => {
  const project = new Project({ 'docs/a.md': 'one' });
  fs.chownSync(project.path('docs'), 1234, 2345);
  fs.chownSync(project.path('docs/a.md'), 3456, 4567);
  const before = treeOf(project.root);
  const change = () => execute(project, edit('docs/a.md', 0, 'one', 'uno'), create('docs/new/b.md', ''));

  const { outcome } = await withFaults(project, [{ action: 'EPERM', match: '^lchown', onwards: true }], change);
  expect(outcome).toMatchObject({ reason: { name: 'Refusal', code: 'owner-not-kept' } });
  expect(treeOf(project.root)).toEqual(before);

  await change();
  const owners = ['a.md', 'new', 'new/b.md'].map((path) => treeOf(project.path('docs'))[path]?.split(' ')[1]);
  expect(owners).toEqual(['3456:4567', '1234:2345', '1234:2345']);
});

test('create, copy and move never overwrite, nor stand beside a name that differs only in case', async () => {
  const project = new Project({ 'a.md': 'a', 'Docs/README.md': 'mine', dangling: { link: 'nowhere' } });
  const before = treeOf(project.root, 'all');
  for (const path of ['Docs/README.md', 'Docs/readme.md', 'docs/new.md', 'dangling']) {
    for (const operation of [create(path, ''), copy('a.md', path), move('a.md', path)]) {
      await expect(execute(project, operation), path).rejects.toMatchObject({ code: 'target-exists' });
    }
  }
  expect(treeOf(project.root, 'all')).toEqual(before);
});

test('a file that appears at the last moment is not overwritten', async () => {
  const project = new Project();
  const args = applying(project, await planOf(project, create('a.md', 'ours')));
  const run = start(project, args, { rules: [{ action: 'wait', match: '^link .* project/a.md' }] });
  await run.reached();
  project.write({ 'a.md': 'theirs' });
  run.release();
  expect(await run.done).toMatchObject({ exit: 3, error: { code: 'target-exists' } });
  expect([fs.readdirSync(project.root), project.read('a.md')]).toEqual([['a.md'], 'theirs']);
});

test('undo never overwrites, in any case, but brings back a variant that was there before', async () => {
  const project = new Project({ 'a.md': 'a', 'b.md': 'b', 'B.md': 'B' });
  await execute(project, remove('a.md'), remove('b.md'));
  await expect(undoRun(project.write({ 'a.md': 'mine' }))).rejects.toMatchObject({ code: 'undo-conflict' });
  await expect(undoRun(project.write({ 'a.md': null, 'A.md': 'mine' }))).rejects.toMatchObject({
    code: 'target-exists',
  });
  await undoRun(project.write({ 'A.md': null }));
  expect(['a.md', 'b.md'].map((path) => project.read(path))).toEqual(['a', 'b']);
});

test('a folder is removed only with the files that the plan names', async () => {
  const project = new Project({ 'old/a': '', 'old/b': '' });
  await expect(execute(project, remove('old/a'), remove('old'))).rejects.toMatchObject({ code: 'plan-outdated' });
  await execute(project, remove('old/a'), remove('old/b'), remove('old'));
  expect(fs.readdirSync(project.root)).toEqual([]);
});

test('across file systems, a move is copied and synced before its source goes', async () => {
  const project = new Project({ a: 'one' });
  const before = treeOf(project.root);
  const rules = [{ action: 'EXDEV', match: '^link', onwards: true } as const];
  const { calls } = await withFaults(project, rules, () => execute(project, move('a', 'b')));
  const order = calls
    .filter((call) => /^(fsync|rename|unlink) project/.test(call))
    .map((it) => it.replace(/\S*\.tmp/, 'staged'));
  expect(order).toEqual([
    'fsync staged',
    'rename staged project/b',
    'fsync project',
    'unlink project/a',
    'fsync project',
  ]);
  expect(treeOf(project.root)).toEqual({ '': before[''], b: before.a });
});

test('many removals take no more syncs than a few', async () => {
  const syncsFor = async (count: number) => {
    const paths = Array.from({ length: count }, (_, index) => `sessions/${index}`);
    const project = new Project(Object.fromEntries(paths.map((path) => [path, path])));
    const { calls } = await withFaults(project, [], () => execute(project, ...paths.map(remove)));
    expect(fs.readdirSync(project.path('sessions'))).toEqual([]);
    return calls.filter((call) => call.startsWith('fsync')).length;
  };
  expect(await syncsFor(300)).toBe(await syncsFor(3));
});

test('without room for the originals, nothing is written', async () => {
  const project = staleProject();
  const before = treeOf(project.root);
  expect(await start(project, ['fix', '--execute'], { freeBytes: 10 }).done).toMatchObject({
    exit: 3,
    error: { code: 'no-space' },
  });
  expect(treeOf(project.root)).toEqual(before);
});

test('a future --now refuses to delete, also through a saved plan, and never dates the journal', async () => {
  const project = staleProject({ 'old.md': '' });
  const plan = await planOf(project, remove('old.md'));
  const [, file = ''] = applying(project, plan);
  expect(project.json('apply', file, '--now', '2206-01-01')).toMatchObject({ exit: 3, error: { code: 'future-now' } });
  await savePlan({ root: project.root, plan, file, now: new Date('2206-01-01') });
  expect(project.json('apply', file)).toMatchObject({ exit: 3, error: { code: 'future-now' } });

  await execute(project, remove('old.md'));
  expect(project.json('fix', '--execute', '--now', '2206-01-01').exit).toBe(0);
  const years = project.json('log').result.runs.map(({ time }) => Number.parseInt(time, 10) < 2206);
  expect(years).toEqual([true, true]);
});

test.each([
  { code: 'state-unwritable', files: { '../state': 'a file, not a folder' } },
  { code: 'state-too-new', files: { '../state/format.json': '{"version":2}' } },
])('with $code, reading works and writing refuses', ({ code, files }) => {
  const project = staleProject().write(files);
  // The cache has a version of its own, in its name.
  const records = () => Object.entries(treeOf(project.state)).filter(([path]) => !path.startsWith(CACHE_FOLDER));
  const before = [treeOf(project.root, 'all'), records()];
  expect(project.json('fix').plan).toHaveLength(2);
  expect(project.json('fix', '--execute')).toMatchObject({ exit: 3, error: { code } });
  expect([treeOf(project.root, 'all'), records()]).toEqual(before);
  expect(project.read('CLAUDE.md')).toBe(STALE);
});

test('in CI, a run says that undo ends with the job', () => {
  const project = new Project();
  project.env.CI = 'true';
  expect(project.run(...applying(project, { operations: [create('a', '')] })).stdout).toContain(
    'undo ends with the job',
  );
});
