import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { errnoOf, messageOf, UserError } from '../../core/errors.ts';
import { STOP_SIGNALS, takePendingEvents } from '../../core/event-loop.ts';
import { type Mirror, redirected } from './copy-tree.ts';

/** A folder of our own for another program to work in. It holds none of the user's files, only copies. */
export async function inScratchFolder<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  let folder: string | undefined;
  const remove = (): void => {
    if (folder !== undefined) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  // A copy can hold private files, and must not outlive a run that is stopped.
  const stop = (signal: NodeJS.Signals): void => {
    remove();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  try {
    folder = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'harness-gc-')));
    return await work(folder);
  } catch (cause) {
    if (cause instanceof UserError || errnoOf(cause) === undefined) throw cause;
    throw new UserError(`A copy could not be made in ${tmpdir()}: ${messageOf(cause)}.`, {
      code: 'no-scratch-space',
      hint: 'Free some space, or set TMPDIR.',
      cause,
    });
  } finally {
    remove();
    await takePendingEvents();
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

/** The environment of a program that works in a copy. No variable leads it back to the project. */
export function envInCopy(env: NodeJS.ProcessEnv, project: Mirror): NodeJS.ProcessEnv {
  const entries = Object.entries(withoutGitPlaces(env)).map(([name, value]) => [
    name,
    value && redirected(value, project),
  ]);
  return { ...Object.fromEntries(entries), PYTHONDONTWRITEBYTECODE: '1' };
}

/** Inside a git hook, these would lead a command from its copy back to the project. */
export function withoutGitPlaces(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...env, GIT_DIR: undefined, GIT_COMMON_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
}

/** A program's output, with its paths relative to the folder that it ran in. */
export function withoutFolder(text: string, folder: string): string {
  return text.replaceAll(`${folder}${sep}`, '').replaceAll(`${folder.replaceAll(sep, '/')}/`, '');
}

export function putFile(folder: string, path: string, bytes: Uint8Array, mode?: number): void {
  // A commit can be forged to hold such a name.
  if (path.split(/[\\/]/).includes('..')) return;
  fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
  fs.writeFileSync(join(folder, path), bytes, { mode });
}
