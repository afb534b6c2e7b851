import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { errnoOf, messageOf, UserError } from '../../core/errors.ts';

/** A folder of our own for another program to work in. It holds none of the user's files, only copies. */
export async function inScratchFolder<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  let folder: string | undefined;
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
    if (folder !== undefined) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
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
