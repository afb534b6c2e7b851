// Beside a server that keeps writing.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { crash, holdLock, start } from '../../support/faults.ts';
import { treeOf } from '../../support/plans.ts';
import { CHECKOUT, Project } from '../../support/project.ts';
import {
  ARCHIVE,
  BOARD,
  ENTITIES,
  entity,
  filesBackend,
  idsIn,
  jsonIn,
  lines,
  METRICS,
  NOW,
  post,
  RELATIONS,
  relation,
  store,
  tidy,
} from '../../support/store.ts';

const EXECUTE = ['store', 'housekeeping', '--execute', ...NOW];

/** Appends under the lock, with the patience of Twining's older releases, and prints each id once it is written. */
const SERVER = `
const { lock } = require('proper-lockfile');
const fs = require('node:fs');
const options = { stale: 10000, retries: { retries: 10, factor: 1.5, minTimeout: 50, maxTimeout: 1000 } };
let isAsked = true;
process.stdin.on('end', () => (isAsked = false)).resume();
(async () => {
  for (let count = 0; isAsked; count++) {
    for (const file of process.argv.slice(1)) {
      const release = await lock(file, options);
      fs.appendFileSync(file, JSON.stringify({ id: 'live-' + count, timestamp: new Date().toISOString(), entry_type: 'status', scope: 'project', summary: 'Live ' + count }) + '\\n');
      await release();
    }
    console.log('live-' + count);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
})();`;

test('promise 14: on 150,000 entries, every acknowledged post and metric survives the run and its undo', async () => {
  const posts = Array.from(
    { length: 150_000 },
    (_, at) => `${JSON.stringify(post(`p${at}`, { summary: `Text ${at >> 1}` }))}\n`,
  );
  const project = new Project({
    ...filesBackend({}),
    [BOARD]: posts.join(''),
    [METRICS]: lines({ id: 'old', timestamp: '2020-01-01' }),
  });
  const server = spawn(process.execPath, ['-e', SERVER, project.path(BOARD), project.path(METRICS)], {
    cwd: CHECKOUT,
    env: project.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill());
  const closed = once(server, 'close');
  const acknowledged: string[] = [];
  await once(
    createInterface(server.stdout).on('line', (id) => acknowledged.push(id)),
    'line',
  );
  const live = (file: string) => idsIn(project, file).filter((id) => id.startsWith('live'));

  expect(await start(project, EXECUTE).done).toMatchObject({
    exit: 0,
    result: { deduplicated: { removed: 75_000 }, metrics_rotated: { removed: 1 } },
  });
  const soFar = [...acknowledged];
  expect(soFar.length).toBeGreaterThan(5);
  expect(live(BOARD).slice(0, soFar.length)).toEqual(soFar);
  expect((await start(project, ['undo']).done).exit).toBe(0);
  server.stdin.end();
  expect(await closed).toEqual([0, null]);
  expect([live(BOARD), live(METRICS), idsIn(project, BOARD).length]).toEqual([
    acknowledged,
    acknowledged,
    150_000 + acknowledged.length,
  ]);
});

test('the locks are taken in the order of Twining, a hook that takes none loses nothing, and the time moves on', async () => {
  const project = store(
    { posts: [post('a'), post('b')], entities: [entity('alone')] },
    { [METRICS]: lines({ timestamp: '2020-01-01' }) },
  );
  fs.utimesSync(project.path(BOARD), 1, 1);
  const run = start(project, EXECUTE, { rules: [{ action: 'wait', match: '^rename .*blackboard.jsonl$', nth: 0 }] });
  await run.reached();
  fs.appendFileSync(project.path(BOARD), lines(post('hook', { summary: 'Hook' })));
  run.release();
  const locks = (await run.done).calls.flatMap((call) => /^mkdir project\/(.twining.*)\.lock$/.exec(call)?.[1] ?? []);
  expect([locks, idsIn(project, BOARD)]).toEqual([
    [BOARD, ENTITIES, RELATIONS, METRICS],
    ['a', 'hook'],
  ]);
  expect(fs.statSync(project.path(BOARD)).mtimeMs).toBeGreaterThan(1000);
});

test('a relation that the server adds just before the lock saves its entity, and the run plans again', async () => {
  const project = store({ posts: [post('a'), post('b')], entities: [entity('alone')] });
  const run = start(project, EXECUTE, { rules: [{ action: 'wait', match: '^mkdir .*blackboard.jsonl.lock', nth: 0 }] });
  await run.reached();
  project.write({ [RELATIONS]: JSON.stringify([relation('late', 'alone', 'alone')]) });
  run.release();
  expect(await run.done).toMatchObject({
    exit: 0,
    result: { graph_pruned: { removed: 0 }, deduplicated: { removed: 1 } },
  });
  expect(jsonIn(project, ENTITIES)).toHaveLength(1);
});

test.each([[EXECUTE], [['store', 'archive-stale', 'b', '--execute', ...NOW]]])(
  'promise 11: if the tombstone cannot be written, %j removes nothing',
  async (args) => {
    const project = store({ posts: [post('a'), post('b')] }, { [ARCHIVE]: lines(post('earlier')) });
    const before = treeOf(project.root, 'none');
    expect(
      await start(project, args, { rules: [{ action: 'ENOSPC', match: '^write.*archive/2026', nth: 0 }] }).done,
    ).toMatchObject({ exit: 2, error: { code: 'write-failed' } });
    expect(treeOf(project.root, 'none')).toEqual(before);
  },
);

test('promise 10: the tombstones are there before the board is replaced, and the next run starts from the whole store', async () => {
  const project = store({ posts: [post('a'), post('b')] });
  await crash(project, EXECUTE, { match: '^rename .*twining/blackboard.jsonl$' });
  expect([idsIn(project, BOARD), idsIn(project, ARCHIVE)]).toEqual([['a', 'b'], ['b']]);
  expect(tidy(project, '--execute').notes).toEqual([expect.stringContaining('was interrupted')]);
  expect([idsIn(project, BOARD), idsIn(project, ARCHIVE)]).toEqual([['a'], ['b']]);
});

test('while one lock is waited for, the server can have the others', async () => {
  const project = store({ posts: [post('a'), post('b')] }, { [METRICS]: lines({ timestamp: '2020-01-01' }) });
  const held = project.path(`${METRICS}.lock`);
  holdLock(held);
  const run = start(project, EXECUTE, { rules: [{ action: 'wait', match: '^mkdir .*metrics.jsonl.lock', nth: 2 }] });
  await run.reached();
  expect(fs.existsSync(project.path(`${BOARD}.lock`))).toBe(false);
  fs.rmdirSync(held);
  run.release();
  expect([(await run.done).exit, idsIn(project, BOARD), project.read(METRICS)]).toEqual([0, ['a'], '']);
});
