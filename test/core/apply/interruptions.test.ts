import fs from 'node:fs';
import { expect, test } from 'vitest';
import { crash, holdLock, start, until } from '../../support/faults.ts';
import { append, applying, at, edit, MENDED, planOf, staleProject, treeOf } from '../../support/plans.ts';
import { Project, repository } from '../../support/project.ts';
import { entry, fragments, log } from '../../support/reflections.ts';
import { hook } from '../../support/skills.ts';
import { skipOnWindows } from '../../support/systems.ts';

const FIX = ['fix', '--execute'];

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)(
  'promise 10: %s rolls a run back and leaves no trace',
  async (signal) => {
    skipOnWindows('signals');
    const project = staleProject();
    const before = treeOf(project.root);
    const run = start(project, FIX, { rules: [{ action: 'wait', match: '^copyFile' }] });
    await run.reached();
    run.kill(signal);
    run.release();
    const stderr = `Interrupted by ${signal}. The run was given up. No files were modified.\n`;
    expect(await run.done).toMatchObject({ signal, stderr });
    expect([treeOf(project.root), project.json('log').result.runs]).toEqual([before, []]);
  },
);

test('promise 10: Ctrl-C that comes too late says that the run stands', async () => {
  skipOnWindows('signals');
  const project = staleProject();
  const run = start(project, FIX, { rules: [{ action: 'wait', match: '^rename state.*run.json$', nth: 2 }] });
  await run.reached();
  run.kill('SIGINT');
  run.release();
  expect(await run.done).toMatchObject({ signal: 'SIGINT', stderr: expect.stringContaining('had been applied') });
  expect([project.read('CLAUDE.md'), project.git('status', '--porcelain')]).toEqual([
    MENDED,
    'M AGENTS.md\n M CLAUDE.md',
  ]);
});

test('promise 10: Ctrl-C between two writes takes the first one back', async () => {
  skipOnWindows('signals');
  const project = new Project({ a: 'a', one: '1\n', two: '2\n' });
  const before = treeOf(project.root);
  const args = applying(
    project,
    await planOf(project, edit('a', 0, 'a', 'A'), append('one', 'x\n'), append('two', 'y\n')),
  );
  const run = start(project, args, { rules: [{ action: 'wait', match: '^fsync project/one' }] });
  await run.reached();
  run.kill('SIGINT');
  run.release();
  expect(await run.done).toMatchObject({ signal: 'SIGINT', stderr: expect.stringContaining('given up') });
  expect(treeOf(project.root)).toEqual(before);
});

test("Ctrl-C does not wait for another program's lock", async () => {
  skipOnWindows('signals');
  const project = new Project({ log: 'a\nb\n' });
  const plan = { ...(await planOf(project, edit('log', 0, 'a\n', '', true))), locks: [at('log')] };
  holdLock(project.path('log.lock'));
  const run = start(project, applying(project, plan));
  await until(() => run.calls().includes('mkdir project/log.lock'));
  run.kill('SIGINT');
  expect((await run.done).signal).toBe('SIGINT');
  expect([fs.readdirSync(project.root), project.read('log')]).toEqual([['log', 'log.lock'], 'a\nb\n']);
});

test('a start of a session names a run that died, and a healthy project hears nothing', async () => {
  const project = staleProject();
  expect(hook(project, 'session-start', {}).stdout).not.toContain('unfinished');
  await crash(project, FIX, { match: '^rename project/', nth: 1 });
  expect(hook(project, 'session-start', {}).stdout).toContain('(fix) is unfinished');
});

test.each([
  ['a longer', 'A whole new page.\n'],
  ['a shorter', 'B\n'],
])('%s save into a file in the instant before its replacement wins', async (_, saved) => {
  const project = new Project({ 'a.md': 'one\n', 'b.md': 'two\n' });
  fs.chmodSync(project.path('b.md'), 0o640);
  const args = applying(project, await planOf(project, edit('a.md', 0, 'one', 'uno'), edit('b.md', 0, 'two', 'dos')));
  const run = start(project, args, { rules: [{ action: 'wait', match: '^rename .* project/b.md' }] });
  await run.reached();
  const theirs = treeOf(project.write({ 'b.md': saved }).root, 'none')['b.md'];
  run.release();
  expect(await run.done).toMatchObject({ exit: 3, error: { code: 'plan-outdated' } });
  expect(fs.readdirSync(project.root).map((path) => project.read(path))).toEqual(['one\n', saved]);
  expect(treeOf(project.root, 'none')['b.md']).toBe(theirs);
});

test.each([
  ['no log', {}],
  ['one file', { 'REFLECTION_LOG.md': log(entry('2026-01-01', 'Rye clogs')) }],
  ['fragments', fragments(entry('2026-01-01', 'Rye clogs'))],
])('promise 13: reflections that are added at once to %s each arrive once', async (_, files) => {
  const project = repository({ 'README.md': '', ...files });
  const surprises = ['Oats', 'Spelt', 'Barley', 'Millet'].map((grain) => `${grain} grinds slowly`);
  const rules = [{ action: 'wait', match: '^mkdir .*harness-gc.lock' } as const];
  const runs = surprises.map((text) =>
    start(project, ['reflections', 'add', '--task', 'Grind', '--surprise', text], { rules }),
  );
  await Promise.all(runs.map((run) => run.reached()));
  for (const run of runs) run.release();
  for (const run of runs) expect((await run.done).exit).toBe(0);
  expect(
    project
      .read('REFLECTION_LOG.md')
      .match(/\w+ grinds slowly/g)
      ?.sort(),
  ).toEqual(surprises.sort());
  expect(project.json('reflections', 'read', '--all').notes).toEqual([]);
});
