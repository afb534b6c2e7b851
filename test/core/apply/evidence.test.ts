// Plans that are never undone, such as a push, when they fail or die halfway.

import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { executePlan } from '../../../src/engine/apply.ts';
import { harnessFiles, lines, memory } from '../../support/crewhaus.ts';
import { ageLocks, crash, type Rule, start, withFaults } from '../../support/faults.ts';
import { append, create, MENDED, remove, STALE, staleProject } from '../../support/plans.ts';
import { Project } from '../../support/project.ts';

const PUSH = ['knowledge', 'sync', '--push', '--shared', '../team/store', '--execute'];

function recording() {
  const project = new Project({ items: 'old item\n', manifest: 'old line', stale: '' });
  const { root, env } = project;
  const operations = [
    append('items', 'new item\n'),
    append('manifest', 'new line\n'),
    create('extra', 'x'),
    remove('stale'),
  ];
  const plan = { operations, inputs: [], locks: [] };
  const record = () => executePlan({ root, env, plan, command: 'test', summary: 'Test', partOf: 'abcdef12' });
  const files = () => Object.fromEntries(fs.readdirSync(root).map((name) => [name, project.read(name)]));
  return { project, record, files };
}

const WHOLE = { items: 'old item\nnew item\n', manifest: 'old line\nnew line\n', extra: 'x' };
const FULL = { action: 'ENOSPC', match: '^writeFile project/manifest' } as const;

test.each([undefined, 1, 5])(
  'a failure in a later log, torn at %s, is a success only with every line',
  async (tornAt) => {
    const { project, record, files } = recording();
    expect((await withFaults(project, [{ ...FULL, tornAt }], record)).outcome.status).toBe('fulfilled');
    expect(files()).toEqual(WHOLE);
  },
);

test('a disk that stays full is a failure, and the next command completes the record', async () => {
  const { project, record, files } = recording();
  const { outcome } = await withFaults(project, [{ ...FULL, onwards: true }], record);
  expect(outcome).toMatchObject({ reason: { code: 'run-unfinished' } });
  expect(project.json('undo').result.recovered).toMatchObject([{ status: 'finished' }]);
  expect(files()).toEqual(WHOLE);
});

test('a record that can no longer be completed is not called finished', async () => {
  const { project, record } = recording();
  await withFaults(project, [{ ...FULL, onwards: true }], record);
  const { exit, result } = project.write({ manifest: null }).json('undo');
  expect([exit, result.recovered]).toMatchObject([2, [{ status: 'conflicted', conflicts: ['manifest'] }]]);
});

function fixedAndLearned() {
  const project = staleProject(
    harnessFiles('mill', { '.crewhaus/memories/mill.jsonl': lines(memory('m1', 'Rye clogs')) }),
  );
  fs.mkdirSync(join(project.sandbox, 'team/store'), { recursive: true });
  expect(project.json('fix', '--execute').executed).toBe(true);
  return project;
}

async function killPush(project: Project) {
  await crash(project, PUSH, { match: '^link team/' });
  ageLocks({ root: project.sandbox });
}

test('a push whose manifest cannot be written does not report success', async () => {
  const project = fixedAndLearned();
  expect(project.json(...PUSH).exit).toBe(0);
  fs.appendFileSync(project.path('.crewhaus/memories/mill.jsonl'), lines(memory('m2', 'Wind drops at noon')));
  const rules: Rule[] = [{ action: 'ENOSPC', match: '^writeFile team/store/manifest', onwards: true }];
  expect(await start(project, PUSH, { rules }).done).toMatchObject({ exit: 2, error: { code: 'run-unfinished' } });
  expect(project.json(...PUSH).exit).toBe(0);
  expect(project.read('../team/store/manifest.jsonl').trim().split('\n')).toHaveLength(2);
});

test('after a killed push, undo only recovers, and the next one takes back the fix', async () => {
  const project = fixedAndLearned();
  await killPush(project);
  expect(project.json('undo')).toMatchObject({ exit: 0, executed: false, result: { recovered: [{}] } });
  expect(project.read('CLAUDE.md')).toBe(MENDED);
  expect(project.json('undo').executed).toBe(true);
  expect(project.read('CLAUDE.md')).toBe(STALE);
});

test.each(['deleted', 'a file now'])(
  'a killed push to a store that is %s is closed, and blocks nothing',
  async (fate) => {
    const project = fixedAndLearned();
    await killPush(project);
    const store = join(project.sandbox, 'team/store');
    fs.rmSync(store, { recursive: true });
    if (fate !== 'deleted') fs.writeFileSync(store, '');
    const { exit, executed, notes } = project.write({ 'CLAUDE.md': STALE }).json('fix', '--execute');
    expect([exit, executed, notes]).toEqual([0, true, [expect.stringContaining(`${store} is no longer there`)]]);
    expect(project.json('log').result.runs.map(({ status }) => status)).toEqual(['applied', 'conflicted', 'applied']);
  },
);
