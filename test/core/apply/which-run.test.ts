// Which runs a command takes for this project's, and which of them `undo` means.

import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { executePlan, recoverRuns } from '../../../src/engine/apply.ts';
import { listRuns } from '../../../src/engine/log.ts';
import { undoRun } from '../../../src/engine/undo.ts';
import { crash } from '../../support/faults.ts';
import { applying, create, edit, execute, planOf, remove, runFolders } from '../../support/plans.ts';
import { Project, repository } from '../../support/project.ts';
import { keepOnDisk } from '../../support/scratch.ts';

keepOnDisk();

async function afterTwoRuns() {
  const project = repository({ a: 'a', b: 'b' });
  const first = await execute(project, edit('a', 0, 'a', 'A'));
  project.commit('Keep the first');
  return { project, first, second: await execute(project, edit('b', 0, 'b', 'B')) };
}

test('an undo that finds the changes stashed records nothing, and says how to go on', async () => {
  const { project, first, second } = await afterTwoRuns();
  project.git('stash', '-q');
  const { status, stdout } = project.run('undo');
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(`${second} are already as they were.*\n.*undo ${first}\n$`),
  ]);
  expect((await listRuns(project)).runs.map(({ status }) => status)).toEqual(['applied', 'applied']);
  project.git('stash', 'pop', '-q');
  expect((await undoRun(project)).target?.id).toBe(second);
  expect([project.read('a'), project.read('b')]).toEqual(['A', 'b']);
});

test.each([
  ['come back', 'pop', ['A', 'b', 'c']],
  ['are dropped', 'drop', ['a', 'b', 'c']],
])('an undo finds some changes stashed, and they %s', async (_, verb, texts) => {
  const project = repository({ a: 'a', b: 'b', c: 'c' });
  await execute(project, edit('a', 0, 'a', 'A'));
  project.commit('Keep the first');
  await execute(project, edit('b', 0, 'b', 'B'), edit('c', 0, 'c', 'C'));
  project.git('stash', 'push', '-q', 'c');
  await undoRun(project);
  project.git('stash', verb, '-q');
  await undoRun(project);
  expect(['a', 'b', 'c'].map((file) => project.read(file))).toEqual(texts);
});

test('naming a run on a branch that lacks its changes leaves it standing', async () => {
  const { project, second } = await afterTwoRuns();
  project.commit('Keep the second');
  project.git('switch', '-qc', 'other', 'HEAD~');
  expect(project.json('undo', second)).toMatchObject({ exit: 0, executed: false });
  project.git('switch', '-q', 'main');
  expect((await undoRun(project)).target?.id).toBe(second);
});

test('after a killed undo of a named run, a bare undo only recovers', async () => {
  const { project, first } = await afterTwoRuns();
  await crash(project, ['undo', first], { match: '^rename project/' });
  expect(await undoRun(project)).toMatchObject({ files: [], recovered: [{ command: 'undo' }] });
  expect([project.read('a'), project.read('b')]).toEqual(['A', 'B']);
});

const REPLACEMENTS: Record<string, (root: string) => void> = {
  'moved away': (root) => fs.renameSync(root, `${root}-old`),
  // Most file systems then give the new folder the same inode.
  deleted: (root) => fs.rmSync(root, { recursive: true }),
  emptied: (root) => fs.rmSync(join(root, '.git'), { recursive: true }),
};

function replace(project: Project, how: string) {
  REPLACEMENTS[how]?.(project.root);
  fs.mkdirSync(project.root, { recursive: true });
  project.git('init', '-q');
  project.commit('Another start');
}

test.each(Object.keys(REPLACEMENTS))('a project at the path of one that was %s does not get its runs', async (how) => {
  const project = repository({ 'old.md': 'Old' });
  const id = await execute(project, remove('old.md'));
  replace(project, how);
  await expect(undoRun(project)).rejects.toMatchObject({ code: 'other-project', hint: expect.stringContaining(id) });
  expect([fs.readdirSync(project.root), (await listRuns(project)).runs]).toEqual([['.git'], []]);
  // It may be the same project, restored from a backup.
  await undoRun({ ...project, runId: id });
  expect(project.read('old.md')).toBe('Old');
});

test("an earlier project's crash is not recovered in the new one, and can be where that project went", async () => {
  const project = repository({ a: 'a', b: 'b' });
  await crash(project, applying(project, await planOf(project, remove('a'), remove('b'))), {
    match: '^unlink project/b',
  });
  const [{ id }] = project.json('log').result.runs;
  replace(project, 'moved away');
  await execute(project, create('new', ''));
  expect(fs.readdirSync(project.root).sort()).toEqual(['.git', 'new']);
  expect(project.json('undo', id, '-C', '../project-old').result.recovered).toMatchObject([{ restored: ['a'] }]);
});

test('a folder that a run was given and did not write in need not be there for its undo', async () => {
  const project = new Project({ a: 'a' });
  const { root, env, home } = project;
  const plan = await planOf(project, remove('a'));
  await executePlan({ root, env, plan, roots: { other: home }, command: 'test', summary: 'Test' });
  fs.rmdirSync(home);
  expect((await undoRun(project)).files).toEqual(['a']);
});

test("other projects' runs are read once a day, to expire them", async () => {
  const [here, elsewhere] = [new Project(), new Project()];
  elsewhere.env.HARNESS_GC_STATE = here.state;
  await execute(elsewhere, create('a', ''));
  const [theirs = ''] = runFolders(here);
  await execute(here, create('a', ''));

  const reads = vi.spyOn(fs, 'readFileSync');
  onTestFinished(() => void vi.restoreAllMocks());
  await execute(here, create('b', ''));
  await undoRun(here);
  const paths = reads.mock.calls.map(([path]) => String(path)).filter((path) => path.endsWith('run.json'));
  expect([paths.length > 0, paths.filter((path) => path.startsWith(theirs))]).toEqual([true, []]);
  expect((await listRuns({ ...here, all: true })).runs.map(({ root }) => root).at(-1)).toBe(elsewhere.root);

  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 31 * 86_400_000);
  await recoverRuns(here);
  expect(runFolders(here)).toEqual([]);
});
