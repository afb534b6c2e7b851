import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { movedFile } from '../doors/cli/moved.ts';
import { BIN, CHECKOUT } from '../support/project.ts';

/** Beside a stand-in for the peer with this source, or with nothing set up. */
function bench(peer?: string, name = 'check') {
  const { project } = movedFile({ 'peer.cjs': peer ?? '' });
  // With no build of its own to time, it would pack the checkout, which rebuilds `dist` under the other tests.
  project.write({ '../build/cli.js': `require(${JSON.stringify(BIN)});` });
  const setUp = peer && { BENCH_REPOS: project.sandbox, BENCH_PEER: project.path('peer.cjs'), BENCH_RUNS: '1' };
  const env = { ...project.env, HARNESS_GC_DIST: join(project.sandbox, 'build'), ...setUp };
  const run = spawnSync(process.execPath, [join(CHECKOUT, 'bench/index.mjs'), name], { env, encoding: 'utf8' });
  return { ...run, changes: project.git('status', '--porcelain') };
}

test('the benchmark says that it skipped', () => {
  expect(bench()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Skipped: set BENCH_REPOS/m) });
});

test('the benchmark prints each ratio and the verdicts, and leaves the checkout alone', () => {
  const { stdout, changes } = bench('console.log("{}")');
  expect(stdout).toMatch(
    /ctxlint +cold +unchanged +edit +commit +new file +instruction +--staged +--since\nproject +\d+ ms( +[\d.]+){8}\n/,
  );
  expect(stdout).toMatch(/node +start +start\+ .* end\+\nproject +\d+ ms( +[\d.]+){8}\n/);
  expect(stdout).toMatch(/^Result( +(met|missed)){8}$/m);
  expect(changes).toBe('');
});

test('the benchmark counts the commits that a kept report answers', () => {
  expect(bench('unused', 'kept').stdout).toMatch(/commits +same report +kept\nproject +1 +0 +0\n/);
});

test('the benchmark does not time a crash', () => {
  expect(bench('process.exit(1)')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('ctxlint did not finish'),
  });
});
