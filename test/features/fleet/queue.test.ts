import { join } from 'node:path';
import { Redis } from 'ioredis';
import { describe, expect, test } from 'vitest';
import { AFTER, movedFile, NOW } from '../../doors/cli/moved.ts';
import { checkFleet, gitServer, QUEUE_SERVER, queueServer, standings, start, until } from '../../support/fleet.ts';
import { Project } from '../../support/project.ts';

const stale = () => movedFile().project;

async function worker(project: Project, queue: string, machine: string) {
  const run = start(project, ['fleet', 'worker', '--queue', queue, '--workers', '1'], join(project.sandbox, machine));
  await until(() => run.output.stderr.includes('Joined'));
  return run;
}

describe.skipIf(!QUEUE_SERVER)('through a queue', () => {
  test('the result is the local one, and what is unchanged is skipped on any machine', async () => {
    const project = new Project();
    const [queue, server] = [await queueServer(project), await gitServer(project, { shop: stale() })];
    const sources = [...server.urls, stale().root, 'missing'];
    const local = await start(
      project,
      ['fleet', 'check', '--json', ...sources, ...NOW],
      join(project.sandbox, 'other'),
    ).json();
    const queued = await checkFleet(project, ...sources, ...NOW, '--queue', queue.url);
    expect(standings(queued)).toEqual(['findings 1', 'findings 1', 'failed 0']);
    expect(queued.result).toEqual(local.result);

    const fresh = await worker(project, queue.url, 'fresh');
    const again = await checkFleet(project, ...sources.slice(0, 2), ...NOW, '--queue', queue.url, '--workers', '0');
    expect(standings(again)).toEqual(['findings 1 unchanged', 'findings 1 unchanged']);
    expect(await fresh.stop('SIGTERM')).toEqual([0, null]);
    expect(fresh.output.stdout).toBe('Stopped after 2 repositories.\n');
  });

  test('no answer stays on the server after a run', async () => {
    const project = new Project();
    const { url } = await queueServer(project);
    expect(standings(await checkFleet(project, stale().root, ...NOW, '--queue', url))).toEqual(['findings 1']);
    const redis = new Redis(url);
    const kept = await Promise.all(
      (await redis.keys('*')).map(async (key) => {
        const type = await redis.type(key);
        return type === 'stream' ? redis.xrange(key, '-', '+') : type === 'hash' ? redis.hgetall(key) : type;
      }),
    );
    redis.disconnect();
    expect(JSON.stringify(kept)).toContain('maxLenEvents');
    expect(JSON.stringify(kept)).not.toContain('CLAUDE.md');
  });

  test.each([
    ['loses its jobs', false],
    ['keeps its jobs', true],
  ])('each repository is reported once when a worker is killed, and a restarted server %s', async (_, isDurable) => {
    const project = new Project();
    const names = ['a', 'b', 'c', 'd', 'e'];
    const one = stale();
    const server = await gitServer(project, Object.fromEntries(names.map((name) => [name, one])));
    const queue = await queueServer(project, { isDurable });
    server.settings.held = new Set(['b', 'd']);
    const doomed = await worker(project, queue.url, 'doomed');
    const run = start(project, ['fleet', 'check', '--json', ...server.urls, '--queue', queue.url, '--workers', '0']);
    await until(() => server.asked('b') > 0);
    await doomed.stop();
    server.settings.held.delete('b');

    await worker(project, queue.url, 'survivor');
    await until(() => server.asked('d') > 0);
    await queue.restart(() => until(() => run.output.stderr.includes('to work again')));
    server.settings.held.clear();

    const fleet = await run.json();
    expect(fleet.result.repositories.map(({ source, findings }) => [source, findings.length])).toEqual(
      server.urls.map((url) => [url, 1]),
    );
    expect(fleet.stderr.match(/\w(?=\.git: 1 error$)/gm).sort()).toEqual(names);
  });

  test('a run that was killed takes up what the workers did meanwhile, but not an outdated answer', async () => {
    const [project, moving] = [new Project(), stale()];
    const server = await gitServer(project, { still: stale(), moving });
    const queue = await queueServer(project);
    const args = [...server.urls, ...NOW, '--queue', queue.url, '--workers', '0'];
    const killed = start(project, ['fleet', 'check', ...args]);
    await until(() => killed.output.stderr.includes('Waiting for a worker'));
    await killed.stop();
    const late = await worker(project, queue.url, 'late');
    await until(() => late.output.stderr.match(/: checked$/gm)?.length === 2);

    moving.commit('Mend', { 'CLAUDE.md': AFTER });
    server.publish('moving');
    expect(standings(await checkFleet(project, ...args))).toEqual(['findings 1 unchanged', 'passed 0']);
  });

  test('what a worker has no password for is done by the sender', async () => {
    const [project, one] = [new Project(), stale()];
    const server = await gitServer(project, { a: one, b: one, c: one });
    server.settings.login = 'deploy:word';
    const queue = await queueServer(project);
    await worker(project, queue.url, 'without');
    const urls = server.urls.map((url) => url.replace('//', '//deploy:word@'));
    expect(standings(await checkFleet(project, ...urls, '--queue', queue.url, '--workers', '1'))).toEqual(
      Array(3).fill('findings 1'),
    );
    const alone = await checkFleet(project, urls[0], '--queue', queue.url, '--workers', '0');
    expect([alone.result.repositories[0].reason, alone.notes[0]]).toEqual([
      expect.stringMatching(/^On .*: It cannot be fetched/),
      expect.stringContaining('do not cross the queue'),
    ]);
  });

  test('promise 18: no credential enters a job, a result or a log', async () => {
    const project = new Project();
    const [hub, other] = [
      await gitServer(project, { shop: stale() }),
      await gitServer(new Project(), { lib: stale() }),
    ];
    hub.settings.login = 'x-access-token:token-of-the-test';
    other.settings.login = 'deploy:word-in-the-url';
    const queue = await queueServer(project, { isDurable: true });
    Object.assign(project.env, {
      GITHUB_SERVER_URL: hub.url,
      GITHUB_TOKEN: 'token-of-the-test',
      HARNESS_GC_QUEUE: queue.url,
    });

    const fleet = await checkFleet(
      project,
      other.urls[0].replace('//', `//${other.settings.login}@`),
      '--github-org',
      'acme',
    );
    expect(standings(fleet)).toEqual(['findings 1', 'findings 1']);
    const refused = await checkFleet(project, '.', '--queue', queue.url.replace(queue.password, 'a-wrong-word'));
    expect(refused).toMatchObject({
      exit: 2,
      error: { code: 'queue-unreachable', message: expect.stringContaining('WRONGPASS') },
    });
    const seen = [queue.written(), fleet.stdout, fleet.stderr, refused.stdout, refused.stderr].join('\n');
    expect(queue.written()).toContain(other.urls[0]);
    const secrets = [
      'token-of-the-test',
      'word-in-the-url',
      'a-wrong-word',
      queue.password,
      btoa(hub.settings.login),
      btoa(other.settings.login),
    ];
    expect(secrets.filter((secret) => seen.includes(secret))).toEqual([]);
  });
});
