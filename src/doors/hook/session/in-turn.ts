import { Busy, LockTimeout } from '../../../core/apply/locks.ts';
import { recoverRuns } from '../../../engine/apply.ts';
import { despiteRaces } from '../../../engine/races.ts';
import { HookMemory } from './memory.ts';

const TRIES = 3;

/**
 * Sessions start and end side by side, and it is no news that another one's hook was quicker. So work that fails as if
 * it had been overtaken waits and plans afresh, and only what fails every time is thrown. Undefined while other runs
 * keep getting ahead, but a lock that never clears is thrown. Work that `writes` first recovers interrupted runs.
 */
export function inTurn<Result>(
  { root, env, writes }: { root: string; env: NodeJS.ProcessEnv; writes: boolean },
  work: (isRepeat: boolean) => Promise<Result>,
): Promise<Result | undefined> {
  return despiteRaces(TRIES, async (isRepeat) => {
    const { notes } = writes ? await recoverRuns({ root, env }) : { notes: [] };
    new HookMemory(env, root).keepForLater(notes);
    return work(isRepeat || notes.length > 0);
  }).catch((error: unknown) =>
    error instanceof Busy && !(error instanceof LockTimeout) ? undefined : Promise.reject(error),
  );
}
