import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { overlay } from '../../../src/core/snapshot/overlay.ts';
import { walkWorkingTree } from '../../../src/core/snapshot/working-tree.ts';
import { recoverRuns } from '../../../src/engine/apply.ts';
import { undoRun } from '../../../src/engine/undo.ts';
import { crash } from '../../support/faults.ts';
import { applying, copy, execute, move, planOf, treeOf } from '../../support/plans.ts';
import { Project } from '../../support/project.ts';

const RESPELL = move('notes/todo.md', 'notes/TODO.md');

/** Has this process find a file under any letter case, as on macOS and Windows. */
function ignoreLetterCase() {
  const found = (path: string) => {
    const names = fs.existsSync(dirname(path)) ? fs.readdirSync(dirname(path)) : [];
    const name = names.find((it) => it.toLowerCase() === basename(path).toLowerCase());
    return name === undefined ? path : join(dirname(path), name);
  };
  const { lstatSync, unlinkSync, linkSync } = fs;
  vi.spyOn(fs, 'lstatSync').mockImplementation((path, options) => lstatSync(found(String(path)), options));
  vi.spyOn(fs, 'unlinkSync').mockImplementation((path) => unlinkSync(found(String(path))));
  vi.spyOn(fs, 'linkSync').mockImplementation((from, to) => linkSync(found(String(from)), found(String(to))));
  onTestFinished(() => void vi.restoreAllMocks());
}

test.each([false, true])('a file changes only its letter case, and back (ignoring case: %s)', async (ignores) => {
  const project = new Project({ 'notes/todo.md': 'Oil the wheel.' });
  const before = treeOf(project.root);
  if (ignores) ignoreLetterCase();
  await execute(project, RESPELL);
  expect([fs.readdirSync(project.path('notes')), project.read('notes/TODO.md')]).toEqual([
    ['TODO.md'],
    'Oil the wheel.',
  ]);
  await undoRun(project);
  expect(treeOf(project.root)).toEqual(before);
});

test.each(['^unlink project/notes/todo', '^link .* project/notes/TODO', '^unlink project/notes/.harness'])(
  'killed before %s, the file gets its old name back where case is ignored',
  async (match) => {
    const project = new Project({ 'notes/todo.md': 'Oil the wheel.' });
    const before = treeOf(project.root);
    await crash(project, applying(project, await planOf(project, RESPELL)), { match });
    ignoreLetterCase();
    expect((await recoverRuns(project)).recovered).toMatchObject([{ status: 'rolled-back' }]);
    expect(treeOf(project.root)).toEqual(before);
  },
);

test.each([
  ['a copy', copy('notes/todo.md', 'notes/TODO.md')],
  ['a folder', move('notes', 'Notes')],
  ['a third spelling', move('notes/a.md', 'notes/A.MD')],
])('the preview and the applier both refuse the twin of %s', async (_, operation) => {
  const project = new Project({ 'notes/todo.md': '', 'notes/a.md': '', 'notes/A.md': '' });
  await expect(overlay(walkWorkingTree(project.root), [operation])).rejects.toMatchObject({ code: 'target-exists' });
  await expect(execute(project, operation)).rejects.toMatchObject({ code: 'target-exists' });
});
