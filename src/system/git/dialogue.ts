import type { ChildProcess } from 'node:child_process';

/** Resolves with the output once `isWhole` accepts it, or with what there is when the process ends. */
export type Dialogue = (input: string, isWhole: (output: Buffer) => boolean) => Promise<Buffer>;

const IDLE_MS = 1000;

/** One process for a chain of small questions, where starting one for each would cost more than the answers. */
export function dialogueWith(start: () => ChildProcess): Dialogue {
  let child: ChildProcess | undefined;
  let idle: NodeJS.Timeout | undefined;
  let turn: Promise<unknown> = Promise.resolve();

  function open(): ChildProcess {
    const opened = start();
    const forget = (): void => {
      if (child === opened) child = undefined;
    };
    opened.on('error', forget).on('close', forget);
    // If it stops reading, it is about to end.
    opened.stdin?.on('error', () => {});
    return opened;
  }

  function ask(input: string, isWhole: (output: Buffer) => boolean): Promise<Buffer> {
    clearTimeout(idle);
    child ??= open();
    const current = child;
    holdOpen(current, 'ref');
    return new Promise((resolve) => {
      let [buffer, length] = [Buffer.alloc(0), 0];
      const finish = (): void => {
        current.off('close', finish).off('error', finish).stdout?.off('data', take);
        // It must keep neither the command nor a library's caller waiting.
        holdOpen(current, 'unref');
        idle = setTimeout(() => {
          child = undefined;
          current.stdin?.end();
        }, IDLE_MS).unref();
        resolve(buffer.subarray(0, length));
      };
      const take = (chunk: Buffer): void => {
        if (length + chunk.length > buffer.length) {
          // Unlike `concat`, this does not touch the memory that may never be needed.
          const larger = Buffer.allocUnsafe(4 * length + chunk.length);
          buffer.copy(larger, 0, 0, length);
          buffer = larger;
        }
        length += chunk.copy(buffer, length);
        if (isWhole(buffer.subarray(0, length))) finish();
      };
      current.on('close', finish).on('error', finish).stdout?.on('data', take);
      current.stdin?.write(input);
    });
  }

  return (input, isWhole) => {
    const answer = turn.then(() => ask(input, isWhole));
    turn = answer;
    return answer;
  };
}

function holdOpen(child: ChildProcess, method: 'ref' | 'unref'): void {
  child[method]();
  for (const pipe of [child.stdin, child.stdout]) {
    const hold: unknown = pipe && Reflect.get(pipe, method);
    if (typeof hold === 'function') hold.call(pipe);
  }
}
