import fs from 'node:fs';
import { expect, test } from 'vitest';
import { executePlan, recoverRuns } from '../../../src/engine/apply.ts';
import { listRuns } from '../../../src/engine/log.ts';
import { undoRun } from '../../../src/engine/undo.ts';
import { ageLocks, CRASH_POINT, crash, start, withFaults } from '../../support/faults.ts';
import {
  append,
  applying,
  at,
  chmod,
  copy,
  create,
  edit,
  move,
  planOf,
  remove,
  staleProject,
  treeOf,
} from '../../support/plans.ts';
import { Project } from '../../support/project.ts';

/** A plan with all seven operations, and another program's lock. */
async function scenario() {
  const project = new Project({ 'a.md': 'one\r\n', 'old/b.md': 'two', 'c.md': 'three', 'log.jsonl': '{"n":1}' });
  const operations = [
    edit('a.md', 0, 'one', 'uno'),
    chmod('a.md', 0o600),
    create('new/d.md', 'four'),
    copy('c.md', 'e.md'),
    move('old', 'moved'),
    remove('c.md'),
    append('log.jsonl', '{"n":2}\n'),
  ];
  const plan = { ...(await planOf(project, ...operations)), locks: [at('log.jsonl')] };
  const execute = () => executePlan({ root: project.root, env: project.env, plan, command: 'test', summary: 'Test' });
  return { project, plan, execute, before: treeOf(project.root), bare: treeOf(project.root, 'none') };
}

async function finishedTree() {
  const { project, execute } = await scenario();
  await execute();
  return treeOf(project.root, 'none');
}

async function inPairs(calls: string[], each: (nth: number, call: string) => Promise<void>) {
  const points = calls.filter((call) => new RegExp(CRASH_POINT).test(call));
  expect(points.length).toBeGreaterThan(10);
  const pending = points.entries();
  const work = async () => {
    for (const [nth, call] of pending) await each(nth, call);
  };
  await Promise.all([work(), work()]);
}

test('promise 10: a kill before any write leaves all or nothing', async () => {
  const [after, first] = [await finishedTree(), await scenario()];
  const { calls } = await start(first.project, applying(first.project, first.plan)).done;
  const ends = new Set<string | undefined>();
  await inPairs(calls, async (nth, call) => {
    const { project, plan, before } = await scenario();
    await crash(project, applying(project, plan), { match: CRASH_POINT, nth });
    await recoverRuns(project);
    const status = (await listRuns(project)).runs[0]?.status;
    ends.add(status);
    if (status === 'applied') expect(treeOf(project.root, 'none'), call).toEqual(after);
    else expect(treeOf(project.root), call).toEqual(before);
  });
  expect(ends).toEqual(new Set([undefined, 'rolled-back', 'applied']));
});

test('promise 10: a second kill, at any point of the recovery, changes nothing about that', async () => {
  /** Everything is written, and the last record is not. */
  const unfinished = async () => {
    const it = await scenario();
    await crash(it.project, applying(it.project, it.plan), { match: '^rename state.*run.json$', nth: 2 });
    expect((await listRuns(it.project)).runs).toMatchObject([{ status: 'unfinished' }]);
    return it;
  };
  const { calls, result } = await start((await unfinished()).project, ['undo']).done;
  expect(result.recovered[0].restored).toEqual([
    'a.md',
    'c.md',
    'e.md',
    'log.jsonl',
    'moved/b.md',
    'new/d.md',
    'old/b.md',
  ]);
  await inPairs(calls, async (nth, call) => {
    const { project, before } = await unfinished();
    await crash(project, ['undo'], { match: CRASH_POINT, nth });
    await recoverRuns(project);
    expect(treeOf(project.root), call).toEqual(before);
  });
});

test('promise 10: a killed undo is rolled back, and can be repeated', async () => {
  for (const match of ['^rename .* project/a.md', '^unlink project/moved/b.md', '^rmdir project/new']) {
    const { project, execute, bare } = await scenario();
    await execute();
    const after = treeOf(project.root);
    await crash(project, ['undo'], { match });
    await recoverRuns(project);
    expect(treeOf(project.root), match).toEqual(after);
    await undoRun(project);
    expect(treeOf(project.root, 'none'), match).toEqual(bare);
  }
});

test.each([
  { action: 'ENOSPC', onwards: true },
  { action: 'EACCES', onwards: false },
  { action: 'EXDEV', onwards: false },
] as const)('promise 11: $action at each file operation in turn loses nothing', async ({ action, onwards }) => {
  const [after, first] = [await finishedTree(), await scenario()];
  // The lock library keeps its own copy of `fs`, so its calls are tested in a process of their own below.
  const match = '^(?!.*\\.lock$)';
  const { calls } = await withFaults(first.project, [], first.execute);
  for (const [nth, call] of calls.filter((it) => !it.endsWith('.lock')).entries()) {
    const { project, execute, before } = await scenario();
    const { outcome } = await withFaults(project, [{ action, match, nth, onwards }], execute);
    if (outcome.status === 'fulfilled') {
      expect(treeOf(project.root, 'none'), call).toEqual(after);
      continue;
    }
    expect(outcome.reason.hint, `${call}: ${outcome.reason.stack}`).toBeDefined();
    if (!onwards) expect(treeOf(project.root), call).toEqual(before);
    await recoverRuns(project);
    expect(treeOf(project.root), call).toEqual(before);
  }
});

test('promise 11: a failure at each file operation of an undo loses nothing', async () => {
  const first = await scenario();
  await first.execute();
  const { calls } = await withFaults(first.project, [], () => undoRun(first.project));
  const match = '^(?!.*\\.lock$|fsync)';
  for (const [nth, call] of calls.filter((it) => new RegExp(match).test(it)).entries()) {
    const { project, execute, bare } = await scenario();
    await execute();
    const after = treeOf(project.root);
    const { outcome } = await withFaults(project, [{ action: 'ENOSPC', match, nth }], () => undoRun(project));
    if (outcome.status === 'rejected') expect(treeOf(project.root), call).toEqual(after);
    else expect(treeOf(project.root, 'none'), call).toEqual(bare);
  }
});

test.each([
  { match: '^mkdir .*lock', exit: 3, code: 'lock-failed' },
  { match: '^writeFile state/runs', exit: 3, code: 'state-unwritable' },
  { match: '^copyFile', exit: 2, code: 'write-failed' },
  { match: '^rename project/', nth: 1, exit: 2, code: 'write-failed' },
])('promise 11: fix explains a failed $match', async ({ match, nth, exit, code }) => {
  const project = staleProject();
  const before = treeOf(project.root);
  const result = await start(project, ['fix', '--execute'], { rules: [{ action: 'ENOSPC', match, nth }] }).done;
  expect(result).toMatchObject({ exit, error: { code, message: expect.stringContaining('No files were modified') } });
  expect(treeOf(project.root)).toEqual(before);
});

test('promise 11: a lock that cannot be removed does not fail the run, and goes with the next one', async () => {
  const project = staleProject();
  const rules = [{ action: 'EACCES', match: '^rmdir .*lock', onwards: true } as const];
  expect(await start(project, ['fix', '--execute'], { rules }).done).toMatchObject({ exit: 0, executed: true });
  ageLocks(project);
  await recoverRuns(project);
  expect(fs.existsSync(project.path('.harness-gc.lock'))).toBe(false);
});
