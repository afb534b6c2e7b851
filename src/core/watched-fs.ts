// The build gives every other file of `src` this in place of `node:fs`. So no code can read the disk unnoticed by a
// recording, and none has to remember to tell it.

import { errnoOf } from './errors.ts';
import { memoByName } from './memo.ts';
import { isRecording, notePath, noteUnrepeatable } from './recording.ts';

// A default import would copy each of its members first.
const fs = process.getBuiltinModule('node:fs');

type Call = (...args: unknown[]) => unknown;

const READS_A_PATH = /^(?:access|exists|lstat|open|readdir|readFile|readlink|realpath|stat)Sync$/;
/** The file was noted when it was opened. */
const USES_A_DESCRIPTOR = /^(?:close|fstat|read)Sync$/;
/** These come again while the path's stamp is the same. Others, such as `EMFILE`, may be gone at the next try. */
const LASTING = ['ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP', 'EACCES', 'ENAMETOOLONG'];

export const watchedMember = memoByName((name): unknown => {
  const member: unknown = Reflect.get(fs, name);
  if (typeof member !== 'function' || /^[A-Z]/.test(name) || USES_A_DESCRIPTOR.test(name)) return member;
  const call = watched(name, member as Call);
  return name === 'realpathSync'
    ? Object.assign(call, { native: watched(name, fs.realpathSync.native as Call) })
    : call;
});

export const watchedFs = new Proxy(fs, {
  get(_, name) {
    if (name === 'promises') noteUnrepeatable();
    return watchedMember(String(name));
  },
});

function watched(name: string, call: Call): Call {
  const isReading = READS_A_PATH.test(name);
  return (...args) => {
    if (!isRecording()) return call(...args);
    const [path, how] = args;
    if (isReading && typeof path === 'string' && !goesFurther(name, how)) notePath(path, name === 'readdirSync');
    else if (name !== 'readFileSync' || typeof path !== 'number') noteUnrepeatable();
    try {
      return call(...args);
    } catch (error) {
      if (!LASTING.includes(errnoOf(error) ?? '')) noteUnrepeatable();
      throw error;
    }
  };
}

/** Whether a call writes, or reads more than the one path. */
function goesFurther(name: string, how: unknown): boolean {
  if (name !== 'openSync') return how instanceof Object && 'recursive' in how;
  return typeof how === 'number' ? (how & (fs.constants.O_WRONLY | fs.constants.O_RDWR)) !== 0 : how !== 'r';
}
