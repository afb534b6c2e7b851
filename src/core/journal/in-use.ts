import fs from 'node:fs';
import { errnoOf } from '../errors.ts';

/** Together about as long as a heartbeat of our locks may be late. */
const WAITS_MS = [10, 30, 100, 300, 600, 1000];
const IN_USE = ['EPERM', 'EBUSY', 'EACCES'];

/**
 * Replaces or removes `file`. Windows refuses that while a scanner or an indexer has it open, so there it is tried again,
 * unless the file has changed meanwhile.
 */
export function onceReleased(file: string, change: () => void): void {
  const waits = process.platform === 'win32' ? WAITS_MS : [];
  const before = waits.length > 0 && stampOf(file);
  for (const wait of waits) {
    try {
      change();
      return;
    } catch (error) {
      if (!IN_USE.includes(errnoOf(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
      if (stampOf(file) !== before) throw error;
    }
  }
  change();
}

function stampOf(file: string): string {
  const stats = fs.lstatSync(file, { bigint: true, throwIfNoEntry: false });
  return [stats?.ino, stats?.size, stats?.mtimeNs].join();
}
