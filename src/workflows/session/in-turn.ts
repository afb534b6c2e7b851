import { Busy } from '../../core/apply/locks.ts';
import { recoverRuns } from '../apply.ts';
import { despiteRaces } from '../races.ts';

const TRIES = 3;

/**
 * Sessions start and end side by side, and it is no news that another one's hook was quicker. So work that fails as if
 * it had been overtaken waits and plans afresh, and only what fails every time is thrown. Undefined while another run
 * is still at work.
 */
export function inTurn<Result>(
  project: { root: string; env: NodeJS.ProcessEnv },
  work: (isRepeat: boolean) => Promise<Result>,
): Promise<Result | undefined> {
  return despiteRaces(TRIES, async (isRepeat) => {
    if (isRepeat) await recoverRuns(project);
    return work(isRepeat);
  }).catch((error: unknown) => (error instanceof Busy ? undefined : Promise.reject(error)));
}
