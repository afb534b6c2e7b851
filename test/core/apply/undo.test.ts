import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { executePlan, recoverRuns } from '../../../src/engine/apply.ts';
import { listRuns } from '../../../src/engine/log.ts';
import { undoRun } from '../../../src/engine/undo.ts';
import { crash } from '../../support/faults.ts';
import {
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
import { Project, repository } from '../../support/project.ts';
import { skipOnWindows } from '../../support/systems.ts';

const ENCODINGS: Record<string, (text: string) => Buffer> = {
  crlf: (text) => Buffer.from(`# Title\n\n${text}`.replaceAll('\n', '\r\n')),
  bom: (text) => Buffer.from(`\ufeffé😀 ${text}`),
  unended: (text) => Buffer.from(text.trimEnd()),
  latin1: (text) => Buffer.from(`Caf\xe9 \xff. ${text}`, 'latin1'),
  utf16le: (text) => Buffer.from(`\ufeffé ${text}`, 'utf16le'),
  utf16be: (text) => Buffer.from(`\ufeffé ${text}`, 'utf16le').swap16(),
};

test('promise 12: fix keeps each encoding, and undo restores every byte', () => {
  const encoded = (text: string) =>
    Object.fromEntries(Object.entries(ENCODINGS).map(([name, encode]) => [`${name}/CLAUDE.md`, encode(text)]));
  const project = staleProject(encoded(STALE));
  fs.chmodSync(project.path('CLAUDE.md'), 0o640);
  fs.utimesSync(project.path('CLAUDE.md'), 1000, 1000);
  const before = treeOf(project.root, 'none');

  const { runId } = project.json('fix', '--execute');
  for (const [path, bytes] of Object.entries(encoded(MENDED)))
    expect(fs.readFileSync(project.path(path)), path).toEqual(bytes);
  expect(project.run('undo')).toMatchObject({ status: 0, stdout: expect.stringContaining(`Undid run ${runId}`) });

  expect(treeOf(project.root, 'none')).toEqual(before);
  expect(fs.statSync(project.path('CLAUDE.md')).mtimeMs).toBeGreaterThan(1_000_000);
});

test('promise 12: what was moved or removed gets its mode and mtime back', async () => {
  const project = new Project({ 'a/b.md': 'b', 'a/link': { link: 'b.md' }, 'c.sh': 'c' });
  fs.chmodSync(project.path('c.sh'), 0o751);
  fs.chmodSync(project.path('a'), 0o750);
  for (const path of ['a/b.md', 'a/link', 'a', 'c.sh']) fs.lutimesSync(project.path(path), 1, 1234.5678);
  const { '': _, ...before } = treeOf(project.root, 'all');
  await execute(project, move('a', 'x/y/a'), remove('c.sh'));
  expect(treeOf(project.path('x/y/a'), 'all')['b.md']).toBe(before['a/b.md']);
  expect(project.json('undo').result.files).toEqual(['a/b.md', 'a/link', 'c.sh', 'x/y/a/b.md', 'x/y/a/link']);
  expect(treeOf(project.root, 'all')).toEqual({ ...before, '': expect.anything() });
});

test('promise 12: a file that was edited since is named, and --to extracts the originals', () => {
  const project = staleProject();
  project.run('fix', '--execute');
  const before = treeOf(project.write({ 'CLAUDE.md': `${MENDED}Later work.\n` }).root, 'all');
  const error = { code: 'undo-conflict', message: expect.stringMatching(/^CLAUDE\.md changed/) };
  expect(project.json('undo')).toMatchObject({ exit: 3, error });

  expect(project.json('undo', '--to', '../originals').result.files).toEqual(['AGENTS.md', 'CLAUDE.md']);
  expect(fs.readFileSync(join(project.sandbox, 'originals/CLAUDE.md'), 'utf8')).toBe(STALE);
  expect(project.json('undo', '--to', '.')).toMatchObject({ exit: 3, error: { code: 'target-exists' } });
  expect(treeOf(project.root, 'all')).toEqual(before);
});

test('promise 12: undo spares a later mode and later files, and remakes a folder that was pruned', async () => {
  const project = new Project({ 'a.md': 'one', 'deep/er/b.md': 'two' });
  await execute(project, edit('a.md', 0, 'one', 'uno'), create('new/c.md', 'c'), remove('deep/er/b.md'));
  skipOnWindows('permission bits');
  fs.chmodSync(project.path('a.md'), 0o755);
  await undoRun(project.write({ 'new/mine.md': 'mine', deep: null }));
  expect([project.read('a.md'), fs.statSync(project.path('a.md')).mode & 0o777]).toEqual(['one', 0o755]);
  expect(fs.readdirSync(project.path('new'))).toEqual(['mine.md']);
  expect(project.read('deep/er/b.md')).toBe('two');
});

test('an original is verified before it is restored', async () => {
  const project = new Project({ 'a.md': 'one' });
  await execute(project, edit('a.md', 0, 'one', 'uno'));
  fs.writeFileSync(join(runFolders(project)[0] ?? '', 'originals/0'), 'onE');
  await expect(undoRun(project)).rejects.toMatchObject({ code: 'original-damaged' });
  expect(project.read('a.md')).toBe('uno');
});

test('a bare undo walks back run by run and passes over hooks; an undo can be undone by its id', async () => {
  const project = new Project({ 'a.md': '0' });
  const { root, env } = project;
  const first = await execute(project, edit('a.md', 0, '0', '1'));
  await execute(project, edit('a.md', 0, '1', '2'));
  const plan = await planOf(project, create('hook.md', ''));
  await executePlan({ root, env, plan, command: 'hook', summary: 'Hook', byHook: true });

  await undoRun(project);
  expect(project.read('a.md')).toBe('1');
  const { runId } = await undoRun(project);
  expect(project.read('a.md')).toBe('0');
  expect(project.json('undo')).toMatchObject({ exit: 3, error: { code: 'nothing-to-undo' } });
  await expect(undoRun({ root, env, runId: first })).rejects.toMatchObject({ code: 'nothing-to-undo' });
  const statuses = project.json('log').result.runs.map(({ command, status }) => `${command} ${status}`);
  expect(statuses).toEqual(['undo applied', 'undo applied', 'hook applied', 'test undone', 'test undone']);

  await undoRun({ root, env, runId });
  expect(project.read('a.md')).toBe('1');
  expect((await undoRun(project)).target?.id).toBe(first);
});

test('on another branch, undo needs the id', async () => {
  const project = repository({ 'a.md': 'one' });
  const id = await execute(project, edit('a.md', 0, 'one', 'uno'));
  project.git('switch', '-qc', 'other');
  expect(project.json('undo')).toMatchObject({
    exit: 3,
    error: { code: 'other-branch', hint: expect.stringContaining(id) },
  });
  expect(project.json('undo', id).exit).toBe(0);
  expect(project.read('a.md')).toBe('one');
});

test('log --all and undo RUN -C reach a project that was moved, but not a copy of one', async () => {
  const project = repository({ 'a.md': 'one' });
  const id = await execute(project, edit('a.md', 0, 'one', 'uno'));
  const [copied, moved] = [join(project.sandbox, 'copied'), join(project.sandbox, 'moved')];
  fs.cpSync(project.root, copied, { recursive: true });
  expect(project.json('undo', id, '-C', copied)).toMatchObject({ exit: 3, error: { code: 'other-project' } });
  fs.renameSync(project.root, moved);
  fs.mkdirSync(project.root);
  expect(project.json('log', '-C', moved).result.runs).toEqual([]);
  expect(project.run('log', '--all', '-C', moved).stdout).toMatch(
    new RegExp(`^${id} .* applied +test on main\n  in ${project.root.replaceAll('\\', '\\\\')}\n`),
  );
  expect(project.json('undo', id, '-C', moved).exit).toBe(0);
  expect(fs.readFileSync(join(moved, 'a.md'), 'utf8')).toBe('one');
});

test('undo after a crash takes back that run, and not the one before it', async () => {
  const project = staleProject();
  await execute(project, create('earlier.md', ''));
  const before = treeOf(project.root);
  await crash(project, ['fix', '--execute'], { match: '^rename project/', nth: 1 });
  expect(project.json('log').result.runs[0].status).toBe('unfinished');
  expect(project.json('undo')).toMatchObject({ exit: 0, result: { recovered: [{ status: 'rolled-back' }] } });
  expect(treeOf(project.root)).toEqual(before);
});

test('a plan made on the files of a crashed run is refused once that run is rolled back', async () => {
  const project = staleProject();
  const before = treeOf(project.root);
  await crash(project, ['fix', '--execute'], { match: '^rename project/', nth: 1 });
  await expect(execute(project, create('a.md', ''))).rejects.toThrow(/was interrupted.*changed after this plan/);
  expect(treeOf(project.root)).toEqual(before);
});

test('a crash and then an edit: the edit stays, and the originals outlive the 30 days', async () => {
  const project = staleProject();
  const expiring = await execute(project, create('earlier.md', ''));
  await crash(project, ['fix', '--execute'], { match: '^rename state.*run.json$', nth: 2 });
  const { exit, result } = project.write({ 'CLAUDE.md': 'Mine.\n' }).json('undo');
  expect(exit).toBe(2);
  expect(result.recovered).toMatchObject([{ status: 'conflicted', conflicts: ['CLAUDE.md'], restored: ['AGENTS.md'] }]);
  expect(project.git('diff', '--name-only')).toBe('CLAUDE.md');

  const idsAfter = async (days: number) => {
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + days * 86_400_000);
    await recoverRuns(project).finally(() => clock.mockRestore());
    return (await listRuns(project)).runs.map(({ id }) => id);
  };
  // Expiry goes by the journal's time, so the age of its files does not count.
  for (const folder of runFolders(project))
    for (const path of ['run.json', '']) fs.utimesSync(join(folder, path), 1, 1);
  expect(await idsAfter(29.9)).toEqual([result.recovered[0].runId, expiring]);
  expect(await idsAfter(30.1)).toEqual([result.recovered[0].runId]);
  expect(runFolders(project)).toHaveLength(1);
  expect(project.json('undo', '--to', '../originals').exit).toBe(0);
  expect(fs.readFileSync(join(project.sandbox, 'originals/CLAUDE.md'), 'utf8')).toBe(STALE);
  expect(project.read('CLAUDE.md')).toBe('Mine.\n');
});

test('a crash and then another branch: its files are left alone', async () => {
  const project = staleProject();
  project.git('switch', '-qc', 'other');
  project.commit('Rewrite', { 'CLAUDE.md': 'Other.\n', 'AGENTS.md': 'Other.\n' });
  project.git('switch', '-q', 'main');
  await crash(project, ['fix', '--execute'], { match: '^rename project/', nth: 1 });
  project.git('switch', '-qf', 'other');
  expect((await recoverRuns(project)).recovered).toMatchObject([{ conflicts: ['AGENTS.md', 'CLAUDE.md'] }]);
  expect(project.git('status', '--porcelain')).toBe('');
});
