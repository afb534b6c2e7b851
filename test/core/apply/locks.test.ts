import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { applyPlan } from '../../../src/core/apply/apply.ts';
import { WriteScope } from '../../../src/core/apply/write-scope.ts';
import { Journal } from '../../../src/core/journal/journal.ts';
import { StateStore } from '../../../src/core/state.ts';
import { undoRun } from '../../../src/engine/undo.ts';
import { addSession, DAY, harness, sessionsOf } from '../../support/crewhaus.ts';
import { holdLock, start } from '../../support/faults.ts';
import { applying, at, create, edit, planOf, STALE, staleProject } from '../../support/plans.ts';
import { Project } from '../../support/project.ts';
import { hook, optIn, startHook, withDeadlines, workersDone } from '../../support/skills.ts';

const FIX = ['fix', '--execute'];
const LOCK = '.harness-gc.lock';

async function held(project: Project, args: string[], match: string) {
  const run = start(project, args, { rules: [{ action: 'wait', match }] });
  await run.reached();
  return run;
}

// The cases share one test because each takes as long as a lock needs to go stale.
test('promise 13: a live run keeps even another user out, and a dead or stalled run blocks nobody', async () => {
  const [live, dead, stalled] = [staleProject(), staleProject(), staleProject()];
  // However long its heartbeat then takes to find out, the stalled run must not write.
  stalled.write({
    '../slow.cjs': `const fs = require('node:fs');
      const { stat } = fs;
      fs.stat = (...args) => void setTimeout(() => stat(...args), String(args[0]).endsWith('${LOCK}') ? 400 : 0);`,
  });
  stalled.env.NODE_OPTIONS = '--require ../slow.cjs';
  const sleeper = await held(stalled, FIX, '^rename project/');
  delete stalled.env.NODE_OPTIONS;
  const [holder, victim] = await Promise.all([held(live, FIX, '^copyFile'), held(dead, FIX, '^rename project/')]);
  victim.kill();
  live.env.HARNESS_GC_STATE = join(live.sandbox, 'other-state');

  const [refused, next, overtaker] = await Promise.all([live, dead, stalled].map((it) => start(it, FIX).done));

  expect(refused).toMatchObject({ exit: 3, error: { code: 'locked' } });
  expect(live.read('CLAUDE.md')).toBe(STALE);
  expect(next).toMatchObject({ exit: 0, executed: true });
  expect(dead.git('status', '--porcelain', '--ignored')).toBe('M AGENTS.md\n M CLAUDE.md');
  expect(fs.existsSync(dead.path(LOCK))).toBe(false);
  sleeper.release();
  expect([overtaker.exit, (await sleeper.done).error.code]).toEqual([0, 'lock-lost']);
  expect(stalled.git('diff')).toBe(dead.git('diff'));
  holder.release();
  expect(await holder.done).toMatchObject({ exit: 0, executed: true });
});

// As long as the test above, since each waits for a lock to stand still or to time out.
test('a lock that is dated ahead is taken once it stands still, and a hook tells of one that never clears', async () => {
  const [ahead, blocked] = [staleProject(), addSession(harness(), '1', 900 * DAY)];
  const dateAhead = ({ root }: Project) => fs.utimesSync(join(root, LOCK), new Date(), new Date(Date.now() + DAY));
  for (const project of [ahead, blocked]) {
    fs.mkdirSync(project.path(LOCK));
    dateAhead(project);
  }
  // A live holder whose clock is wrong.
  const heartbeat = setInterval(() => dateAhead(blocked), 500);
  onTestFinished(() => clearInterval(heartbeat));
  optIn(blocked, 'sessions');
  await withDeadlines(blocked, () => startHook(blocked, 'session-end', {}));

  expect(await start(ahead, FIX).done).toMatchObject({ exit: 0, executed: true });
  await workersDone(blocked);
  clearInterval(heartbeat);
  expect(sessionsOf(blocked)).toEqual(['1.json', '1.jsonl']);
  expect(hook(blocked, 'session-start', {}).stdout).toMatch(
    /sweep of old sessions failed. Another program holds the lock/,
  );
});

test('promise 13: an undo that another run overtook on the way to the lock is refused', async () => {
  const project = new Project({ log: 'a\nb\n' });
  project.run(...applying(project, await planOf(project, edit('log', 2, 'b\n', '', true))));
  const slow = await held(project, ['undo'], `^mkdir .*${LOCK}`);
  await undoRun(project);
  slow.release();
  expect(await slow.done).toMatchObject({ exit: 3, error: { code: 'locked' } });
  expect(project.read('log')).toBe('a\nb\n');
});

test('promise 13: a plan that another run overtook still applies, unless that run has outdated it', async () => {
  const project = new Project({ a: 'a', b: 'b' });
  const upper = async (name: string) =>
    applying(project, await planOf(project, edit(name, 0, name, name.toUpperCase())));
  const apart = await held(project, await upper('a'), `^mkdir .*${LOCK}`);
  const clashing = await held(project, await upper('b'), `^mkdir .*${LOCK}`);
  expect(project.json(...(await upper('b'))).exit).toBe(0);
  apart.release();
  clashing.release();
  expect(await apart.done).toMatchObject({ exit: 0, executed: true });
  expect(await clashing.done).toMatchObject({ exit: 3, error: { code: 'plan-outdated' } });
  expect([project.read('a'), project.read('b'), project.json('log').result.runs.length]).toEqual(['A', 'B', 2]);
});

test('an edit that lands while a run is writing is kept, and the run is rolled back', async () => {
  const project = new Project({ 'a.md': 'a', 'b.md': 'b' });
  const args = applying(project, await planOf(project, edit('a.md', 0, 'a', 'A'), edit('b.md', 0, 'b', 'B')));
  const run = await held(project, args, '^rename .* project/a.md');
  project.write({ 'b.md': 'x' });
  run.release();
  expect(await run.done).toMatchObject({ exit: 3, error: { code: 'plan-outdated' } });
  expect(fs.readdirSync(project.root).map((path) => project.read(path))).toEqual(['a', 'x']);
});

test("originals are saved before another program's lock is taken, and nothing is written without it", async () => {
  const project = new Project({ log: 'a\nb\n' });
  const plan = { ...(await planOf(project, edit('log', 0, 'a\n', '', true))), locks: [at('log')] };
  holdLock(project.path('log.lock'));
  const run = start(project, applying(project, plan), {
    rules: [{ action: 'wait', match: '^mkdir project/log.lock', nth: 1 }],
  });
  await run.reached();
  expect(run.calls().filter((call) => call.startsWith('copyFile'))).toHaveLength(1);
  expect(project.read('log')).toBe('a\nb\n');
  fs.appendFileSync(project.path('log'), 'c\n');
  fs.rmdirSync(project.path('log.lock'));
  run.release();
  expect((await run.done).exit).toBe(0);
  expect([fs.readdirSync(project.root), project.read('log')]).toEqual([['log'], 'b\nc\n']);
});

test('each root is locked, in sorted order, and undo reaches them all', async () => {
  const project = new Project();
  const archive = join(project.sandbox, 'archive');
  fs.mkdirSync(archive);
  const writeScope = new WriteScope({ project: project.root, archive }, project.state);
  const plan = { operations: [create('a', ''), { ...create('b', ''), root: 'archive' }], inputs: [], locks: [] };
  const journal = new Journal(StateStore.open(project.env));
  await applyPlan(journal, writeScope, plan, { command: 'test', summary: 'Test' });
  const { calls, result } = await start(project, ['undo']).done;
  expect(calls.filter((call) => /^mkdir .*lock$/.test(call))).toEqual([
    `mkdir archive/${LOCK}`,
    `mkdir project/${LOCK}`,
  ]);
  expect(result.files).toEqual(['a', 'archive/b']);
  expect([fs.readdirSync(archive), fs.readdirSync(project.root)]).toEqual([[], []]);
});
