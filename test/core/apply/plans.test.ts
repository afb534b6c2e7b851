import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildPlan } from '../../../src/core/plan/build.ts';
import { readSavedPlan } from '../../../src/core/plan/saved-plan.ts';
import { overlay } from '../../../src/core/snapshot/overlay.ts';
import { walkWorkingTree } from '../../../src/core/snapshot/working-tree.ts';
import { applying, edit, MENDED, remove, runFolders, STALE, staleProject, treeOf } from '../../support/plans.ts';
import { Project, source } from '../../support/project.ts';
import { skipOnWindows } from '../../support/systems.ts';

function savedFix() {
  const project = staleProject();
  const file = join(project.home, 'plan.json');
  expect(project.json('fix', '--save-plan', file)).toMatchObject({ exit: 0, executed: false });
  return { project, file };
}

test('promise 1: looking changes nothing', () => {
  const project = staleProject();
  const look = () => [treeOf(project.root, 'all'), treeOf(project.home, 'all')];
  const before = look();
  const save = ['fix', '--save-plan', join(project.sandbox, 'plan.json')];
  for (const args of [['check'], ['fix'], ['fix', '--dry-run', '--json'], save, ['log', '--all']]) {
    expect(project.run(...args).status, args.join(' ')).toBeLessThan(2);
    expect(look(), args.join(' ')).toEqual(before);
  }
  expect(fs.existsSync(join(project.state, 'runs'))).toBe(false);
});

test.each(['fix', 'apply'])('promise 2: the preview is what %s runs', async (command) => {
  const { project, file } = savedFix();
  const { plan } = await readSavedPlan(file, project.root);
  const preview = await overlay(walkWorkingTree(project.root), plan.operations);
  const read = async (path: string) => [path, Buffer.from(await preview.read(path, 1e6)).toString()];
  const expected = Object.fromEntries(await Promise.all(preview.paths.files.map(read)));
  const [before, shown] = [treeOf(project.root), project.json('fix').plan];

  const result = command === 'fix' ? project.json('fix', '--execute') : project.json('apply', file);

  expect(result).toMatchObject({ exit: 0, executed: true, plan: shown, runId: expect.any(String) });
  const { files } = walkWorkingTree(project.root).paths;
  expect(Object.fromEntries(files.map((path) => [path, project.read(path)]))).toEqual(expected);
  const after = treeOf(project.root);
  const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
  expect(changed.sort()).toEqual(shown.map(({ path }) => path).sort());
  expect(project.read('CLAUDE.md')).toBe(MENDED);
});

test.each<[string, string, (project: Project) => unknown]>([
  ['an edited target', 'CLAUDE.md', (project) => project.write({ 'CLAUDE.md': `${STALE}More.\n` })],
  ['a deleted target', 'CLAUDE.md', (project) => project.write({ 'CLAUDE.md': null })],
  ['a target replaced by a folder', 'CLAUDE.md', (it) => it.write({ 'CLAUDE.md': null }).write({ 'CLAUDE.md/a': '' })],
  ['an old path that is back', 'src/old/a.ts', (project) => project.write({ 'src/old/a.ts': source('a') })],
  ['a new path that is gone', 'src/new/a.ts', (project) => project.write({ 'src/new/a.ts': null })],
  [
    'an edit with the same size and mtime',
    'CLAUDE.md',
    (project) => {
      const { atimeMs, mtimeMs } = fs.statSync(project.path('CLAUDE.md'));
      project.write({ 'CLAUDE.md': STALE.replace('first', 'later') });
      fs.utimesSync(project.path('CLAUDE.md'), atimeMs / 1000, mtimeMs / 1000);
    },
  ],
])('promise 3: a saved plan is refused whole after %s', (_, path, change) => {
  const { project, file } = savedFix();
  change(project);
  const before = treeOf(project.root, 'all');
  const error = { code: 'plan-outdated', message: expect.stringContaining(path) };
  expect(project.json('apply', file)).toMatchObject({ exit: 3, error });
  expect(treeOf(project.root, 'all')).toEqual(before);
});

test('promise 3: a file that the decision read counts, also when it was absent', async () => {
  const project = new Project({ 'old.md': 'old' });
  const fix = { operations: [remove('old.md')], premises: [{ path: 'pins.json', state: 'content' } as const] };
  const args = applying(project, await buildPlan(walkWorkingTree(project.root), [fix]));
  project.write({ 'pins.json': '["old.md"]' });
  expect(project.json(...args)).toMatchObject({ exit: 3, error: { code: 'plan-outdated' } });
  project.write({ 'pins.json': null });
  expect(project.json(...args).exit).toBe(0);
});

test('promise 3: a saved plan is refused in another project, even an identical one', () => {
  const [{ project, file }, other] = [savedFix(), staleProject()];
  const before = [treeOf(project.root, 'all'), treeOf(other.root, 'all')];
  expect(other.json('apply', file)).toMatchObject({ exit: 3, error: { code: 'other-project' } });
  expect([treeOf(project.root, 'all'), treeOf(other.root, 'all')]).toEqual(before);
});

test('promise 3: an edit whose bytes are not there is refused, even without inputs', () => {
  const project = new Project({ 'a.md': 'one', 'b.md': 'two' });
  const args = applying(project, { operations: [remove('b.md'), edit('a.md', 1, 'one', 'uno')] });
  const before = treeOf(project.root, 'all');
  expect(project.json(...args)).toMatchObject({ exit: 3, error: { code: 'plan-outdated' } });
  expect(treeOf(project.root, 'all')).toEqual(before);
});

const DAMAGE: [string, (text: string) => string][] = [
  ['truncated', (text) => text.slice(0, text.length >> 1)],
  ['emptied', () => ''],
  ['garbled', (text) => text.replace(/"(inputs|status|changes|version)"/g, '"$1x"')],
];

test.each(DAMAGE)('promise 4: a plan or journal that is %s changes nothing, and is named', (_, damage) => {
  const { project, file } = savedFix();
  const refuses = (path: string, ...args: string[]) => {
    const [text, before] = [fs.readFileSync(path, 'utf8'), treeOf(project.root)];
    fs.writeFileSync(path, damage(text));
    const { exit, error } = project.json(...args);
    expect([exit > 1, error.message]).toEqual([true, expect.stringContaining(path)]);
    expect(treeOf(project.root)).toEqual(before);
    fs.writeFileSync(path, text);
  };
  refuses(file, 'apply', file);
  project.run('apply', file);
  const [run = ''] = runFolders(project);
  for (const path of [join(run, 'run.json'), join(run, 'effect.json'), join(project.state, 'format.json')]) {
    refuses(path, 'undo');
  }
});

test('a saved plan is private, and replaces only another plan', () => {
  const { project, file } = savedFix();
  skipOnWindows('permission bits');
  fs.chmodSync(file, 0o644);
  expect(project.json('fix', '--save-plan', file).exit).toBe(0);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  const before = treeOf(project.root, 'all');
  expect(project.json('fix', '--save-plan', 'CLAUDE.md')).toMatchObject({ exit: 3, error: { code: 'target-exists' } });
  expect(project.json('fix', '--save-plan', '.git/plan')).toMatchObject({
    exit: 3,
    error: { code: 'outside-project' },
  });
  expect(treeOf(project.root, 'all')).toEqual(before);
});

test('a plan of a later version is not applied', () => {
  const { project, file } = savedFix();
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"version": 1', '"version": 2'));
  expect(project.json('apply', file).error.message).toContain('another version');
  expect(project.read('CLAUDE.md')).toBe(STALE);
});
