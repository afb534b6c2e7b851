import { setTimeout } from 'node:timers/promises';
import { LockTimeout } from '../core/apply/locks.ts';
import { errnoOf, Refusal, UserError } from '../core/errors.ts';

/** Another program wrote while the plan was made or was waiting for a lock, or is still writing. */
function isLostRace(error: unknown): boolean {
  if (error instanceof UserError && error.code === 'unreadable-file') return errnoOf(error.cause) === 'ENOENT';
  return error instanceof Refusal && ['plan-outdated', 'target-exists', 'locked'].includes(error.code);
}

/** For work that plans afresh each time. A plan that a person has agreed to gets only one try. */
export async function despiteRaces<Result>(
  mostTries: number,
  work: (isRepeat: boolean) => Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await work(tries > 1);
    } catch (error) {
      if (!isLostRace(error) || error instanceof LockTimeout || tries >= mostTries) throw error;
      await setTimeout(Math.random() * 10 * tries);
    }
  }
}
