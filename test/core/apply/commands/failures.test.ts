import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { recoverRuns } from '../../../../src/engine/apply.ts';
import { ageLocks } from '../../../support/faults.ts';
import { explained, PATIENCE, Rehearsal, sample } from '../../../support/rehearsal.ts';
import { SCENARIOS } from '../../../support/scenarios.ts';

/** A disk stays full. Only a rename or a link can cross file systems. */
const FAULTS = [
  { action: 'ENOSPC', onwards: true, concerns: /^/ },
  { action: 'EACCES', onwards: false, concerns: /^/ },
  { action: 'EXDEV', onwards: false, concerns: /^(?:rename|link) / },
] as const;

test.for(SCENARIOS)(
  'promise 11: $name loses nothing to a failed file operation, and says what stands',
  PATIENCE,
  async (scenario) => {
    const it = new Rehearsal(scenario);
    const { before, after, calls } = await it.baseline();
    const cases = calls.flatMap((call, nth) =>
      FAULTS.flatMap(({ concerns, ...fault }) => (concerns.test(call) ? { ...fault, call, nth } : [])),
    );

    for (const { call, ...rule } of sample(cases, Math.max(3, Math.ceil(calls.length / 40)), scenario.name)) {
      const why = `${rule.action} at ${call}`;
      it.reset();
      const untouched = it.whole('none');
      const { exit, error } = explained(await it.start([rule]).done, why);
      ageLocks({ root: it.project.sandbox });
      await recoverRuns(it.project);

      if (exit === 0) expect(it.live(), why).toEqual(after);
      else if (!isDeepStrictEqual(it.live(), after)) expect(it.live(), why).toEqual(before);
      if (exit === 3 || error?.message.includes('No files were modified'))
        expect(withoutLocks(it.whole('none')), `${why}: ${error?.message}`).toEqual(untouched);
      else if (exit !== 0 && isDeepStrictEqual(it.live(), after))
        expect(error?.message, why).toMatch(/was applied|is retired/);
      await it.expectCompletion(after, why);
    }
  },
);

function withoutLocks(tree: Record<string, string>) {
  return Object.fromEntries(Object.entries(tree).filter(([path]) => !path.endsWith('.lock')));
}
