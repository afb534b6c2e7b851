import { Busy, LockTimeout } from '../../../core/apply/locks.ts';
import { recoverRuns } from '../../../engine/apply.ts';
import { despiteRaces } from '../../../engine/races.ts';
import { HookMemory } from './hook-memory.ts';

const TRIES = 3;

/**
 * Sessions start and end side by side, so another session's hook often writes first. Work that fails in that way waits
 * and plans afresh, and only a failure that repeats every time is thrown. Returns undefined while other runs keep
 * getting ahead, but throws for a lock that never clears. Work that `writes` first recovers interrupted runs.
 */
export function despiteOtherSessions<Result>(
  { root, env, writes }: { root: string; env: NodeJS.ProcessEnv; writes: boolean },
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  return despiteRaces(TRIES, async () => {
    const { notes } = writes ? await recoverRuns({ root, env }) : { notes: [] };
    new HookMemory(env, root).keepForLater(notes);
    return work();
  }).catch((error: unknown) =>
    error instanceof Busy && !(error instanceof LockTimeout) ? undefined : Promise.reject(error),
  );
}
