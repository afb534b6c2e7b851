import { WriteScope } from '../core/apply/write-scope.ts';
import { Journal } from '../core/journal/journal.ts';
import { PROJECT, type Roots } from '../core/plan/plan.ts';
import { StateStore } from '../core/state.ts';
import { userRoots } from './user-files.ts';

export interface JournalOptions {
  root: string;
  /** The user's agent files may change too. */
  user?: boolean;
  /** Other folders that the user named, such as an archive. */
  roots?: Roots;
  /** Says where the state folder is. */
  env?: NodeJS.ProcessEnv;
  /** Cancels a change that has not begun to write. */
  signal?: AbortSignal | undefined;
}

/** Creates nothing. */
export function openJournal({ root, user, roots, env }: JournalOptions): { journal: Journal; writeScope: WriteScope } {
  const state = StateStore.open(env);
  return {
    journal: new Journal(state),
    writeScope: new WriteScope({ ...(user && userRoots(env)), ...roots, [PROJECT]: root }, state.folder),
  };
}
