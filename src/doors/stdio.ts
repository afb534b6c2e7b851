// Node takes 3 ms to set up the stream of stdout, which a quick answer can do without.

import fs from 'node:fs';

const STDOUT = 1;

/** False for a terminal, and wherever it cannot be told. */
export function printsToFileOrPipe(): boolean {
  try {
    const stats = fs.fstatSync(STDOUT);
    return stats.isFile() || stats.isFIFO() || stats.isSocket();
  } catch {
    return false;
  }
}

/** For a process that prints nothing else. The stream takes what a full pipe or a failure has left. */
export async function printOnce(text: string): Promise<void> {
  let rest = Buffer.from(text);
  try {
    if (printsToFileOrPipe()) rest = rest.subarray(fs.writeSync(STDOUT, rest));
  } catch {
    // The stream waits, or fails with the reason.
  }
  if (rest.length > 0) await write(process.stdout, rest);
}

export function write(stream: NodeJS.WriteStream, text: string | Buffer): Promise<void> {
  return new Promise((resolve, reject) => {
    stream.once('error', reject);
    stream.write(text, (error) => {
      // After a failure the stream still emits its error, which needs the listener.
      if (error) return reject(error);
      stream.off('error', reject);
      resolve();
    });
  });
}
