import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { recoverRuns } from '../../../../src/engine/apply.ts';
import { ageLocks, CRASH_POINT } from '../../../support/faults.ts';
import { PATIENCE, Rehearsal, sample } from '../../../support/rehearsal.ts';
import { SCENARIOS } from '../../../support/scenarios.ts';

test.for(SCENARIOS)('promise 10: $name, killed before a write, leaves all or nothing', PATIENCE, async (scenario) => {
  const it = new Rehearsal(scenario);
  const { before, after, calls } = await it.baseline();
  const points = [...calls.filter((call) => new RegExp(CRASH_POINT).test(call)).entries()];
  const kill = async (match: string, nth: number) => {
    it.reset();
    expect((await it.start([{ action: 'kill', match, nth }]).done).signal).toBe('SIGKILL');
    ageLocks({ root: it.project.sandbox });
  };

  for (const [nth, call] of sample(points, Math.max(3, Math.ceil(points.length / 16)), scenario.name)) {
    await kill(CRASH_POINT, nth);
    await recoverRuns(it.project);
    if (!isDeepStrictEqual(it.live(), after)) expect(it.live(), call).toEqual(before);
    await it.expectCompletion(after, call);
  }

  // Above, the recovery was ours. The command itself must make it too, before it plans on half-written files.
  const commit = '^rename state/runs.*run.json$';
  await kill(commit, 2);
  if (scenario.collects) {
    const { stdout, stderr } = it.project.run(...it.preview, ...(scenario.again ?? []));
    expect(stdout + stderr, 'a preview names the run').toContain('is unfinished');
  }
  const args = [...it.args, ...(scenario.again ?? [])];
  expect(JSON.stringify(it.project.json(...args))).toContain('was interrupted');
  await it.expectCompletion(after, 'its own recovery');
});
