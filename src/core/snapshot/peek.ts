import { closeSync, constants, openSync, readSync } from 'node:fs';

let window = Buffer.alloc(0);

/** The bytes are only good until the next call. Undefined for a link, and for a file that is too large or cannot be read. */
export function peekAt(file: string, maxBytes: number): Uint8Array | undefined {
  if (window.length <= maxBytes) window = Buffer.allocUnsafeSlow(maxBytes + 1);
  try {
    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const length = readSync(descriptor, window, 0, maxBytes + 1, 0);
      return length > maxBytes ? undefined : window.subarray(0, length);
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return undefined;
  }
}
