import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { executePlan } from '../../../src/engine/apply.ts';
import { undoRun } from '../../../src/engine/undo.ts';
import {
  append,
  applying,
  at,
  chmod,
  copy,
  create,
  edit,
  execute,
  MENDED,
  move,
  remove,
  STALE,
  staleProject,
  treeOf,
} from '../../support/plans.ts';
import { type Project, repository } from '../../support/project.ts';

/** A sibling of the project, and a function that asserts that neither has changed. */
function withCanary(project: Project) {
  const outside = join(project.sandbox, 'project-sibling');
  project.write({ '../project-sibling/canary': STALE });
  const before = treeOf(outside, 'all');
  return { canary: join(outside, 'canary'), isUnchanged: () => expect(treeOf(outside, 'all')).toEqual(before) };
}

function linkedProject() {
  const links = { out: { link: '../project-sibling' }, 'out.md': { link: 'out/canary' }, git: { link: '.git' } };
  const project = repository({ 'a.md': 'a', ...links });
  return { project, ...withCanary(project) };
}

test('promise 15: no operation leaves the project or enters .git, by any spelling or link', async () => {
  const { project, canary, isUnchanged } = linkedProject();
  const { root, env } = project;
  const before = treeOf(root, 'all');
  const existing = [
    '../project-sibling/canary',
    canary,
    'out/canary',
    'x/../../project-sibling/canary',
    '.git/HEAD',
    'git/HEAD',
  ];
  const operations = [
    ...existing.flatMap((path) => [remove(path), move(path, 'b'), copy(path, 'b')]),
    ...[...existing, 'out.md'].flatMap((path) => [edit(path, 0, '', 'x'), append(path, 'x'), chmod(path, 0o777)]),
    ...[...existing, '.GIT/x', 'sub/.git/x', '.git./x', '.harness-gc.lock/x'].flatMap((path) => [
      create(`${path}-new`, 'x'),
      move('a.md', `${path}-new`),
    ]),
    ...['', '.', '..', '.git'].map(remove),
    ...['sibling', 'constructor'].map((name) => ({ ...create('b', 'x'), root: name })),
  ];
  const plans = [
    ...operations.map((operation) => ({ operations: [create('fine.md', ''), operation], locks: [] })),
    { operations: [move('out', 'moved'), create('moved/new', 'x')], locks: [] },
    { operations: [create('fine.md', '')], locks: [at('out/canary')] },
  ];
  for (const plan of plans) {
    const run = executePlan({ root, env, plan: { ...plan, inputs: [] }, command: 'test', summary: 'Test' });
    await expect(run, JSON.stringify(plan)).rejects.toMatchObject({ name: 'Refusal', code: 'outside-project' });
  }
  isUnchanged();
  expect(treeOf(root, 'all')).toEqual(before);
});

test('a plan cannot write to a state folder that lies inside the project', async () => {
  const project = repository({});
  project.env.HARNESS_GC_STATE = project.path('state');
  await expect(execute(project, create('state/trust.json', '{}'))).rejects.toMatchObject({ code: 'outside-project' });
});

test('promise 15: a saved plan and a run id cannot name a place outside', () => {
  const { project, canary, isUnchanged } = linkedProject();
  for (const path of ['../project-sibling/canary', canary, 'out/canary']) {
    const args = applying(project, { operations: [remove(path)] });
    expect(project.json(...args)).toMatchObject({ exit: 3, error: { code: 'outside-project' } });
  }
  expect(project.json('undo', '../../project-sibling')).toMatchObject({ exit: 2, error: { code: 'unknown-run' } });
  isUnchanged();
});

test('promise 15: fix does not edit an instruction file that is a link to outside', () => {
  const project = staleProject({ 'GEMINI.md': { link: '../project-sibling/canary' } });
  const { isUnchanged } = withCanary(project);
  project.run('fix', '--execute');
  expect(project.read('CLAUDE.md')).toBe(MENDED);
  isUnchanged();
});

test('promise 15: undo does not follow a folder that has become a link', async () => {
  const { project, isUnchanged } = linkedProject();
  await execute(project.write({ 'docs/a.md': 'a' }), remove('docs/a.md'));
  project.write({ docs: null }).write({ docs: { link: '../project-sibling' } });
  await expect(undoRun(project)).rejects.toMatchObject({ code: 'undo-conflict' });
  isUnchanged();
});

test('promise 15: a hard link to outside keeps its content and mode', async () => {
  const { project, canary, isUnchanged } = linkedProject();
  for (const name of ['b.md', 'c.md']) fs.linkSync(canary, project.path(name));
  await execute(project, edit('b.md', 0, 'Read', 'Skip'), chmod('c.md', 0o600));
  isUnchanged();
});

test('move and remove act on a link itself', async () => {
  const { project, isUnchanged } = linkedProject();
  const before = treeOf(project.root);
  await execute(project, remove('out.md'), move('out', 'moved'));
  expect(fs.readlinkSync(project.path('moved'))).toBe('../project-sibling');
  await undoRun(project);
  expect(treeOf(project.root)).toEqual(before);
  isUnchanged();
});
