// Where the tests make their projects. In memory, where there is room, nothing waits for a disk to sync.

import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll } from 'vitest';

const MEMORY = '/dev/shm';
const NEEDED_BYTES = 2 ** 31;

/** A container often has 64 MB there, and may run no program from it. */
function isMemoryUsable() {
  if (process.platform !== 'linux' || !fs.existsSync(MEMORY)) return false;
  const { bavail, bsize } = fs.statfsSync(MEMORY);
  const mount =
    fs
      .readFileSync('/proc/mounts', 'utf8')
      .match(/ \/dev\/shm .*/g)
      ?.at(-1) ?? '';
  return bavail * bsize >= NEEDED_BYTES && mount.includes(' rw,') && !mount.includes('noexec');
}

const USUAL = isMemoryUsable() ? MEMORY : tmpdir();
let parent = USUAL;

/** For a test file that needs the ways of a real disk, such as access lists, or an inode that is used again. */
export function keepOnDisk() {
  beforeAll(() => {
    parent = tmpdir();
    return () => {
      parent = USUAL;
    };
  });
}

export function makeScratchFolder() {
  return fs.realpathSync.native(fs.mkdtempSync(join(parent, 'harness-gc-test-')));
}
