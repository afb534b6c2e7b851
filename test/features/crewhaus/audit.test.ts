import fs from 'node:fs';
import { openAuditLog, verify } from '@crewhaus/audit-log';
import { expect, test } from 'vitest';
import { addSession, chainFiles, DAY, harness, idOf, linesOf, NOW } from '../../support/crewhaus.ts';
import { ageLocks, crash, start } from '../../support/faults.ts';
import { treeOf } from '../../support/plans.ts';
import { json } from '../../support/project.ts';
import { skipOnWindows } from '../../support/systems.ts';

const AUDIT = '.crewhaus/audit';
const SWEEP = ['retention', 'sweep', '--execute', ...NOW];
const theirVerdict = (project) => verify(project.path(AUDIT));
const theyAppend = async (project) =>
  (await openAuditLog({ rootDir: project.path(AUDIT) })).append({ kind: 'model_call', payload: { é: 1.5 } });
const expired = (files = {}) => addSession(harness(files), '1', 90 * DAY);
const payloads = (project) =>
  fs
    .readdirSync(project.path(AUDIT))
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => linesOf(project, `${AUDIT}/${name}`))
    .map(({ payload }) => payload);

test('promise 16: the real audit log verifies what we append, and appends after us', async () => {
  const project = expired();
  project.run(...SWEEP);
  skipOnWindows('permission bits');
  expect([AUDIT, `${AUDIT}/2026-09-15.jsonl`].map((path) => fs.statSync(project.path(path)).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
  await theyAppend(project);
  // The real log is now on a later day than --now.
  project.run(...SWEEP);
  project.run('undo');
  project.run('retention', 'sweep', '--execute', '--now', '2020-01-01');
  await theyAppend(project);
  expect(await theirVerdict(project)).toMatchObject({ ok: true, recordsChecked: 6, anchorChecked: true });
  expect(payloads(project)[3]).toEqual({ action: 'undo', dryRun: false, restoredSessionIds: [`session:${idOf('1')}`] });
  expect(project.json('log').result.runs.map(({ command, cannotBeUndone }) => [command, cannotBeUndone])).toEqual([
    ['retention sweep', true],
    ['undo', undefined],
    ['retention sweep', true],
    ['retention sweep', undefined],
  ]);
});

test('a future --now files its record under the real day, and old days are only reported', async () => {
  const project = harness(chainFiles());
  const { notes } = project.json('retention', 'sweep', '--execute', '--now', '2999-01-01');
  expect(notes).toEqual([expect.stringContaining('3 days of the audit log are past the limit')]);
  await theyAppend(project);
  expect(await theirVerdict(project)).toMatchObject({ ok: true, recordsChecked: 5 });
});

test.each([
  ['no anchor', { '_chain-tail.json': null }, 0],
  ['a torn anchor', { '_chain-tail.json': '{"da' }, 1],
  ['a lost day', { '2026-09-13.jsonl': null }, 1],
  ['a line that is null', { '2026-09-15.jsonl': 'null\n' }, 1],
])('with %s, a sweep refuses before it deletes, and an export still works', (_, damage, exit) => {
  const project = expired(chainFiles()).write(
    Object.fromEntries(Object.entries(damage).map(([name, text]) => [`${AUDIT}/${name}`, text])),
  );
  const before = treeOf(project.root);
  expect(project.run('retention', 'verify').status).toBe(exit);
  expect(project.json(...SWEEP)).toMatchObject({ exit: 3, error: { code: 'audit-broken' } });
  expect(project.json('retention', 'export', '../out').notes.join()).toContain('No evidence can be added');
  expect(treeOf(project.root)).toEqual(before);
});

test("promise 14: a daemon's appends survive, whether they come before our record or while it is being prepared", async () => {
  for (const match of ['^unlink .*sess_', '^open .*audit/.harness-gc-']) {
    const project = expired({ '.crewhaus/run/daemon.json': json({ pid: process.pid }) });
    await theyAppend(project);
    const [day] = fs.readdirSync(project.path(AUDIT));
    const { ino } = fs.statSync(project.path(`${AUDIT}/${day}`));
    const run = start(project, SWEEP, { rules: [{ action: 'wait', match }] });
    await run.reached();
    await theyAppend(project);
    run.release();
    expect(await run.done).toMatchObject({
      exit: 0,
      result: { evidence: { seq: 2 } },
      notes: expect.arrayContaining([expect.stringContaining('A daemon is running')]),
    });
    expect(await theirVerdict(project)).toMatchObject({ ok: true, recordsChecked: 3 });
    expect(fs.statSync(project.path(`${AUDIT}/${day}`)).ino).toBe(ino);
  }
});

test('a record that a daemon has built on is not taken back after a crash', async () => {
  const project = harness();
  await theyAppend(project);
  await crash(project, SWEEP, { match: '^rename .*run\\.json', nth: 2 });
  await theyAppend(project);
  ageLocks(project);
  project.run(...SWEEP);
  expect(await theirVerdict(project)).toMatchObject({ ok: true, recordsChecked: 4 });
});

test('promise 13: a sweep that another one takes for dead is still recorded once', async () => {
  const project = expired();
  await theyAppend(project);
  const first = start(project, SWEEP, { rules: [{ action: 'wait', match: '^mkdir .*harness-gc.lock', nth: 1 }] });
  await first.reached();
  expect(project.json(...SWEEP).exit).toBe(0);
  first.release();
  expect((await first.done).exit).toBe(0);
  const days = fs.readdirSync(project.path(AUDIT)).filter((name) => name.endsWith('.jsonl'));
  const records = days.flatMap((day) => linesOf(project, `${AUDIT}/${day}`));
  expect(records.flatMap(({ payload }) => payload.deletedSessionIds ?? [])).toHaveLength(1);
  expect(await theirVerdict(project)).toMatchObject({ ok: true });
});
