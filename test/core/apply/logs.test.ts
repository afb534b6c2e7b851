import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { executePlan, recoverRuns } from '../../../src/engine/apply.ts';
import { undoRun } from '../../../src/engine/undo.ts';
import { crash, start } from '../../support/faults.ts';
import { append, applying, at, edit, execute, move, planOf, remove, runFolders, treeOf } from '../../support/plans.ts';
import { Project } from '../../support/project.ts';
import { keepOnDisk } from '../../support/scratch.ts';

keepOnDisk();

test('promise 14: lines appended between plan and apply, and between apply and undo, are each there once', async () => {
  const project = new Project({ log: 'a\nb\nb\n' });
  const args = applying(project, await planOf(project, edit('log', 4, 'b\n', '', true)));
  fs.appendFileSync(project.path('log'), 'c\n');
  expect(project.json(...args).exit).toBe(0);
  fs.appendFileSync(project.path('log'), 'd\n');
  expect(project.read('log')).toBe('a\nb\nc\nd\n');
  await undoRun(project);
  expect(project.read('log')).toBe('a\nb\nb\nc\nd\n');
});

test('undo does not add lines to a log that is already as it was', async () => {
  const project = new Project({ log: 'a\nb\n' });
  await execute(project, edit('log', 2, 'b\n', '', true));
  await undoRun(project.write({ log: 'a\nb\n' }));
  expect(project.read('log')).toBe('a\nb\n');
});

test('bytes that a writer adds just before the rename are carried over', async () => {
  const project = new Project({ log: 'a\nb\n' });
  const args = applying(project, await planOf(project, edit('log', 0, 'a\n', '', true)));
  const run = start(project, args, { rules: [{ action: 'wait', match: '^rename .* project/log' }] });
  await run.reached();
  fs.appendFileSync(project.path('log'), 'late\n');
  run.release();
  expect((await run.done).exit).toBe(0);
  expect(project.read('log')).toBe('b\nlate\n');
});

test('a file that grew is never removed, even if the plan allows its growth', async () => {
  const project = new Project({ log: 'a\n' });
  const plan = await planOf(project, remove('log'));
  const args = applying(project, { ...plan, inputs: plan.inputs.map((input) => ({ ...input, mayHaveGrown: true })) });
  const run = start(project, args, { rules: [{ action: 'wait', match: '^rename state.*run.json$', nth: 1 }] });
  await run.reached();
  fs.appendFileSync(project.path('log'), 'b\n');
  run.release();
  expect(await run.done).toMatchObject({ exit: 3, error: { code: 'plan-outdated' } });
  expect(project.json(...args)).toMatchObject({ exit: 3, error: { code: 'plan-outdated' } });
  expect([project.read('log'), fs.statSync(project.path('log')).nlink]).toEqual(['a\nb\n', 1]);
});

test('a writer that holds a file open loses nothing to an append, a move, or a removal that is undone', async () => {
  const project = new Project({ a: '1\n', b: '1\n', c: '1\n' });
  const writers = ['a', 'b', 'c'].map((path) => fs.openSync(project.path(path), 'a'));
  await execute(project, move('b', 'moved'), append('a', '2\n'));
  await execute(project, remove('c'));
  for (const writer of writers) {
    fs.writeSync(writer, 'late\n');
    fs.closeSync(writer);
  }
  await undoRun(project);
  expect(['a', 'moved', 'c'].map((path) => project.read(path))).toEqual(['1\n2\nlate\n', '1\nlate\n', '1\nlate\n']);
});

test.each([
  { log: 'a\n', later: '', applied: 'a\nours\n', undone: 'a\n' },
  { log: 'torn', later: '', applied: 'torn\nours\n', undone: 'torn' },
  { log: 'torn', later: 'theirs\n', applied: 'torn\nours\n', undone: 'torn\ntheirs\n' },
  { log: 'ours\n', later: 'theirs\n', applied: 'ours\nours\n', undone: 'ours\ntheirs\n' },
  { log: undefined, later: 'theirs\n', applied: 'ours\n', undone: 'theirs\n' },
])('an append to $log starts a fresh line, and its undo keeps $later', async ({ log, later, applied, undone }) => {
  const project = new Project(log === undefined ? {} : { log });
  await execute(project, append('log', 'ours\n'));
  expect(project.read('log')).toBe(applied);
  fs.appendFileSync(project.path('log'), later);
  await undoRun(project);
  expect(project.read('log')).toBe(undone);
});

test("an append comes last, and is found again behind another program's line", async () => {
  const project = new Project({ log: 'a\n', old: '' });
  const args = applying(project, await planOf(project, append('log', 'ours\n'), remove('old')));
  const run = start(project, args, { rules: [{ action: 'wait', match: '^unlink project/old' }] });
  await run.reached();
  fs.appendFileSync(project.path('log'), 'not ours\n');
  run.release();
  await run.done;
  expect(project.read('log')).toBe('a\nnot ours\nours\n');
  await undoRun(project);
  expect(project.read('log')).toBe('a\nnot ours\n');
});

test('half an append, left by a crash, is taken out', async () => {
  const project = new Project({ log: 'a' });
  const before = treeOf(project.root);
  const args = applying(project, await planOf(project, append('log', 'ours\n')));
  await crash(project, args, { match: '^writeFile project/log', tornAt: 3 });
  expect(project.read('log')).toBe('a\nou');
  await recoverRuns(project);
  expect(treeOf(project.root)).toEqual(before);
});

test('promises 3 and 12: a huge log is not copied, and a change that keeps its size and time is still noticed', async () => {
  const project = new Project({ log: 'a\nb\n' });
  fs.truncateSync(project.path('log'), 257 * 1024 * 1024);
  const { ino, size } = fs.statSync(project.path('log'));
  const plan = await planOf(project, { ...at('log'), op: 'edit', edits: [], cuts: [0, 2], mayHaveGrown: true });
  const apply = () => executePlan({ ...project, plan, command: 'test', summary: 'Test' });
  const startWith = (text: string) => {
    fs.writeFileSync(project.path('log'), text, { flag: 'r+' });
    fs.utimesSync(project.path('log'), 1, 1);
  };
  startWith('x');
  await expect(apply()).rejects.toMatchObject({ code: 'plan-outdated' });
  startWith('a');
  await apply();
  const [run = ''] = runFolders(project);
  expect([fs.statSync(join(run, 'originals/0')).ino, fs.statSync(project.path('log')).size]).toEqual([ino, size - 2]);
  expect([project.run('undo').status, fs.statSync(project.path('log')).size]).toEqual([0, size]);
});
