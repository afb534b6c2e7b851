import fs from 'node:fs';
import { expect, test } from 'vitest';
import { verifyInputs } from '../../../src/core/apply/inputs.ts';
import { WriteScope } from '../../../src/core/apply/write-scope.ts';
import type { Premise } from '../../../src/core/finding.ts';
import { buildPlan } from '../../../src/core/plan/build.ts';
import type { Operation } from '../../../src/core/plan/plan.ts';
import { overlay } from '../../../src/core/snapshot/overlay.ts';
import { walkWorkingTree } from '../../../src/core/snapshot/working-tree.ts';
import { readText } from '../../../src/core/text/text-file.ts';
import { append, copy, create, edit, move, remove } from '../../support/plans.ts';
import { Project } from '../../support/project.ts';

function build(project: Project, ...fixes: Operation[][]) {
  return buildPlan(
    walkWorkingTree(project.root),
    fixes.map((operations) => ({ operations, premises: [] })),
  );
}

async function previewOf(project: Project, operations: Operation[], path: string) {
  return Buffer.from(await (await overlay(walkWorkingTree(project.root), operations)).read(path, 100)).toString();
}

test('edits are merged by file identity, and identical ones count once', async () => {
  const project = new Project({ a: 'one two', link: { link: 'a' } });
  const fixes = [edit('a', 4, 'two', '2'), edit('link', 0, 'one', 'eins'), edit('link', 4, 'two', '2')];
  const { operations, inputs } = await build(project, ...fixes.map((fix) => [fix]));
  expect(operations).toMatchObject([{ op: 'edit', path: 'a', edits: [{ offset: 0 }, { offset: 4 }] }]);
  expect(inputs).toMatchObject([{ path: 'a', state: 'content', size: 7 }]);
  expect(await previewOf(project, operations, 'a')).toBe('eins 2');
});

test("an edit after its own fix's copy stays after it", async () => {
  const project = new Project({ a: 'one' });
  const { operations } = await build(project, [copy('a', 'b'), edit('a', 0, 'one', '1')]);
  expect([await previewOf(project, operations, 'a'), await previewOf(project, operations, 'b')]).toEqual(['1', 'one']);
});

test('fixes that each start one log and append to it give one file', async () => {
  const project = new Project({});
  const fixes = ['a\n', 'b\n', 'a\n'].map((line) => [create('log', 'head\n'), append('log', line)]);
  const { operations } = await build(project, ...fixes);
  expect([operations.length, await previewOf(project, operations, 'log')]).toEqual([2, 'head\na\nb\n']);
});

test.each<[string, Operation, Operation, boolean]>([
  ['adjacent edits', edit('d/a', 0, 'o', 'x'), edit('d/a', 1, 'n', 'y'), false],
  ['crossing edits', edit('d/a', 0, 'on', 'x'), edit('d/a', 1, 'ne', 'y'), true],
  ['two answers for one span', edit('d/a', 0, 'o', 'x'), edit('d/a', 0, 'o', 'y'), true],
  ['two insertions at one place', edit('d/a', 1, '', 'x'), edit('d/a', 1, '', 'y'), true],
  ['an insertion inside a span', edit('d/a', 0, 'one', 'x'), edit('d/a', 1, '', 'y'), true],
  ['an edit and an append', edit('d/a', 0, 'o', 'x'), append('d/a', 'y'), false],
  ['an edit and a removal', edit('d/a', 0, 'o', 'x'), remove('d/a'), true],
  ['an edit in a folder that moves', edit('d/a', 0, 'o', 'x'), move('d', 'e'), true],
  ['two files with one name', create('b', 'x'), move('d/a', 'b'), true],
  ['the same removal', remove('d/a'), remove('d/a'), false],
])('%s', async (_, one, other, expected) => {
  const project = new Project({ 'd/a': 'one' });
  for (const [a, b] of [
    [[one], [other]],
    [[other], [one]],
  ]) {
    expect(
      await build(project, a, b).then(
        () => false,
        () => true,
      ),
    ).toBe(expected);
  }
});

test('premises follow links, and are exact in letter case', async () => {
  const project = new Project({ 'real/a': '', link: { link: 'real' }, dangling: { link: 'nowhere' } });
  const premises: Premise[] = [
    { path: 'link/a', state: 'present' },
    { path: 'real/A', state: 'absent' },
    { path: 'dangling', state: 'absent' },
  ];
  const { inputs } = await buildPlan(walkWorkingTree(project.root), [{ operations: [], premises }]);
  const verify = () => verifyInputs(new WriteScope({ project: project.root }, project.state), inputs);
  await verify();
  project.write({ nowhere: '' });
  await expect(verify()).rejects.toThrow('dangling appeared');
  fs.renameSync(project.path('real/a'), project.path('real/A'));
  await expect(verify()).rejects.toThrow('link/a was removed');
});

test('a preview builds on the text that was read, whatever the disk has by now', async () => {
  const project = new Project({ 'a.md': 'old' });
  const snapshot = walkWorkingTree(project.root);
  await readText(snapshot, 'a.md', 100);
  project.write({ 'a.md': 'saved meanwhile' });
  const preview = await overlay(snapshot, [edit('a.md', 0, 'old', 'new')]);
  expect(Buffer.from(await preview.read('a.md', 100)).toString()).toBe('new');
});
