import { hasFreshLock } from '../apply/root-lock.ts';
import { errnoOf } from '../errors.ts';
import { StateStore } from '../state.ts';
import { Journal } from './journal.ts';
import { isUnfinished } from './run.ts';

/** For a command that only reads, and so recovers nothing: what it sees may be half of a run. `root` has no link in it. */
export function unfinishedNotes(root: string, env: NodeJS.ProcessEnv | undefined): string[] {
  try {
    return new Journal(StateStore.open(env))
      .ownRuns(root)
      .filter(isUnfinished)
      .map(
        ({ id, partOf, command }) =>
          `Run ${partOf ?? id} (${command}) is unfinished, so its files may be half changed. Unless it is still running, it was interrupted: \`harness-gc undo\` recovers it, and so does the next command that writes.`,
      );
  } catch (error) {
    // Reading needs no journal. A command that writes names the damage.
    if (errnoOf(error) !== undefined) return [];
    throw error;
  }
}

/** Leaves out a run that is still at work, such as the hook of another session. The lock is tested before and after. */
export function deadRunNotes(root: string, env: NodeJS.ProcessEnv): string[] {
  const notes = hasFreshLock(root) ? [] : unfinishedNotes(root, env);
  return notes.length > 0 && hasFreshLock(root) ? [] : notes;
}
