import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crash } from '../../support/faults.ts';
import { append, applying, edit, execute, planOf, remove } from '../../support/plans.ts';
import { Project } from '../../support/project.ts';

/** Which of the words the state folder still holds, as they are or in base64. */
function held({ state }: Project, ...words: string[]) {
  const files = fs.readdirSync(state, { recursive: true, encoding: 'utf8' }).map((path) => join(state, path));
  const text = files.flatMap((file) => (fs.statSync(file).isFile() ? fs.readFileSync(file, 'utf8') : [])).join();
  return words.filter((word) => text.includes(word) || text.includes(btoa(word)));
}

test('one run is erased with the undos of it, and only with --execute', async () => {
  const project = new Project({ first: 'walnut', second: 'almond', log: '' });
  const first = await execute(project, remove('first'), append('log', 'cashew'));
  project.json('undo', project.json('undo').runId);
  await execute(project, remove('second'));
  const preview = project.json('erase', first);
  expect([preview.executed, preview.result.runs.length]).toEqual([false, 3]);
  expect(held(project, 'walnut', 'cashew', 'almond')).toHaveLength(3);

  expect(project.json('erase', first, '--execute')).toMatchObject({ executed: true, result: preview.result });
  expect(held(project, 'walnut', 'cashew', 'almond')).toEqual(['almond']);
  expect(project.json('undo').exit).toBe(0);
  expect(project.json('undo').error).toMatchObject({
    code: 'originals-erased',
    message: expect.stringContaining(`Run ${first} cannot be undone: its originals were erased`),
  });
});

test('all runs of a project are erased, a conflicted one too, and none of another project', async () => {
  const project = new Project({ a: 'walnut', b: 'almond', c: 'cashew' });
  const other = new Project({ a: 'pecan' });
  other.env.HARNESS_GC_STATE = project.state;
  await execute(other, remove('a'));
  await execute(project, remove('c'));
  const plan = await planOf(project, edit('a', 0, 'walnut', 'x'), edit('b', 0, 'almond', 'y'));
  await crash(project, applying(project, plan), { match: '^rename .* project/b$' });
  project.write({ a: 'Written by hand' });

  expect(project.json('erase', '', '--execute').error.code).toBeDefined();
  const { result } = project.json('erase', '--execute');
  expect(result.runs).toMatchObject([
    { status: 'conflicted', files: 2 },
    { status: 'applied', files: 1, bytes: 6 },
  ]);
  expect(held(project, 'walnut', 'almond', 'cashew', 'pecan')).toEqual(['pecan']);
  expect(project.json('undo', result.runs[0].id, '--to', '../found').error.code).toBe('originals-erased');
  expect(project.run('log').stdout).toContain('left alone: a; its originals were erased');
  expect(project.run('erase', '--execute').stdout).toBe('Nothing to erase.\n');
});
