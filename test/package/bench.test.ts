import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { movedFile } from '../doors/cli/moved.ts';
import { CHECKOUT } from '../support/project.ts';

/** Beside a stand-in for the peer with this source, or with nothing set up. */
function bench(peer?: string) {
  const { project } = movedFile({ 'peer.cjs': peer ?? '' });
  const setUp = peer && { BENCH_REPOS: project.sandbox, BENCH_PEER: project.path('peer.cjs'), BENCH_RUNS: '1' };
  const env = { ...project.env, HARNESS_GC_DIST: process.env.HARNESS_GC_DIST, ...setUp };
  return spawnSync(process.execPath, [join(CHECKOUT, 'bench/index.mjs'), 'check'], { env, encoding: 'utf8' });
}

test('the benchmark says that it skipped', () => {
  expect(bench()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Skipped: set BENCH_REPOS/m) });
});

test('the benchmark prints each ratio, and the median against the target', () => {
  expect(bench('console.log("{}")').stdout).toMatch(
    /^project +\d+ ms(?: +\d+ ms +[\d.]+){2}\n\nMedian ratio [\d.]+ with references: the target of 3 is/m,
  );
});

test('the benchmark does not time a crash', () => {
  expect(bench('process.exit(1)')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('ctxlint did not finish'),
  });
});
