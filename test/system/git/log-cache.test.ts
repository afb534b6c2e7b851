import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Cache } from '../../../src/core/cache.ts';
import { StateStore } from '../../../src/core/state.ts';
import { runLog } from '../../../src/system/git/commit-log.ts';
import { readLog } from '../../../src/system/git/log-cache.ts';
import { openRepository, type Repository } from '../../../src/system/git/repository.ts';
import { Project, repository } from '../../support/project.ts';
import { randomFrom } from '../../support/random.ts';

/** Also tells how many commits git was asked for. */
async function logOf(project: Project, tip: string, folder = project.root) {
  const opened = (await openRepository(folder, project.env)) as Repository;
  const whole = (await runLog(opened.git, [tip])).stdout;
  const run = opened.git.run.bind(opened.git);
  let asked = 0;
  opened.git.run = async (...args) => {
    const result = await run(...args);
    asked += result.stdout.toString().split('\x01').length - 1;
    return result;
  };
  const { bytes } = await readLog(opened, tip, new Cache(StateStore.open(project.env)));
  expect(bytes.toString('latin1')).toBe(whole.toString('latin1'));
  return asked;
}

test('git is asked only for the commits that no ancestor, sibling or worktree has brought', async () => {
  const project = repository({ 'a.txt': '' });
  const [fork, main] = [project.commit('Fork', { 'b.txt': '' }), project.commit('Main', { 'c.txt': '' })];
  project.git('switch', '-qc', 'side', fork);
  const side = project.commit('Side', { 'd.txt': '' });
  const worktree = join(project.sandbox, 'worktree');
  project.git('worktree', 'add', '-q', worktree, 'main');
  const asked = [];
  for (const [tip, folder] of [[main], [fork], [side], [main, worktree], [side]])
    asked.push(await logOf(project, tip, folder));
  expect(asked).toEqual([3, 0, 1, 0, 0]);

  project.git('commit', '-q', '--amend', '-m', 'Reworded');
  project.git('reflog', 'expire', '--expire=now', '--all');
  project.git('prune');
  expect(await logOf(project, project.git('rev-parse', 'HEAD'))).toBe(1);
});

test('a commit that git has pruned leaves the cache with the next one', async () => {
  const project = repository({ 'a.txt': '' });
  await logOf(project, project.commit('Regretted', { 'b.txt': '' }));
  const isStored = () => {
    const cache = join(project.state, 'cache-v1');
    return fs.readdirSync(cache).some((name) => fs.readFileSync(join(cache, name)).includes('Regretted'));
  };
  project.git('commit', '-q', '--amend', '-m', 'Reworded');
  await logOf(project, project.git('rev-parse', 'HEAD'));
  expect(isStored()).toBe(true);

  project.git('reflog', 'expire', '--expire=now', '--all');
  project.git('prune');
  await logOf(project, project.commit('Next', { 'c.txt': '' }));
  expect(isStored()).toBe(false);
});

test.each([
  ['tree:0', expect.stringContaining('lacks old trees')],
  ['blob:none', undefined],
])('a clone with --filter=%s has the same past after a full clone in its place', async (filter, gap) => {
  const origin = repository({ 'a.txt': '' });
  const tip = origin.commit('Second', { 'b.txt': '' });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const project = new Project();
  const folder = project.path('clone');
  project.git('clone', '-q', `file://${origin.root}`, folder);
  await logOf(project, tip, folder);
  fs.rmSync(folder, { recursive: true });
  project.git('clone', '-q', `--filter=${filter}`, `file://${origin.root}`, folder);
  const opened = (await openRepository(folder, project.env)) as Repository;
  expect((await readLog(opened, tip, new Cache(StateStore.open(project.env)))).gap).toEqual(gap);
});

test.each([1, 2, 3])('seed %i: with merges, equal times and wrong clocks, the order is that of git', async (seed) => {
  const pick = randomFrom(seed);
  const project = new Project();
  project.git('init', '-q');
  const marks = Array.from({ length: 40 }, (_, at) => at + 1);
  const stream = marks.map((mark) => {
    const earlier = marks.slice(Math.max(mark - 7, 0), mark - 1);
    const [from, ...merged] =
      mark === 1 ? [] : new Set(Array.from({ length: pick([1, 1, 2, 3]) }, () => pick(earlier)));
    const time = 1_700_000_000 + Math.floor(mark / 4) + pick([0, 0, 0, -3, 2]);
    return [
      `commit refs/heads/b${mark}\nmark :${mark}\ncommitter T <t@example.com> ${time} +0000\ndata 8\none\ntwo\n`,
      from ? `from :${from}\n` : '',
      ...merged.map((parent) => `merge :${parent}\n`),
      pick(['', `M 644 inline é${mark}\ndata 0\n`, `M 644 inline a${mark % 3}\ndata 2\n${mark % 10}\n`]),
    ].join('');
  });
  const exported = join(project.sandbox, 'marks');
  const options = { cwd: project.root, env: project.env, input: stream.join('\n') };
  execFileSync('git', ['fast-import', '--quiet', `--export-marks=${exported}`], options);
  const ids = fs.readFileSync(exported, 'utf8').match(/[0-9a-f]{40}/g) ?? [];
  for (let step = 1; step <= 14; step++) await logOf(project, pick(ids.slice(0, step * 4).slice(-12)));
});
