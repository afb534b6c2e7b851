import { setTimeout } from 'node:timers/promises';
import { messageOf, Refusal } from '../errors.ts';
import { STOP_SIGNALS, takePendingEvents } from '../event-loop.ts';

/** A signal that a process sends to itself may take a turn of the event loop to arrive. */
const ARRIVAL_MS = 1000;

type Teller = (message: string) => Promise<void> | undefined;

let report: Teller | undefined;

/** For a process that is ours. A program that uses the library keeps its own signals. */
export function stopCleanlyOnSignals(tell: Teller): void {
  report = tell;
}

/**
 * Holds back Ctrl-C and its like until `work` has ended, says how it did, and then lets the signal end the process.
 * `work` calls `assertWanted` wherever it could still give up.
 */
export async function holdingSignals<Result>(
  work: (assertWanted: () => void) => Promise<Result>,
  describe: (result: Result) => string,
): Promise<Result> {
  let caught: NodeJS.Signals | undefined;
  const assertWanted = (): void => {
    if (caught)
      throw new Refusal('The run was given up. No files were modified.', {
        code: 'interrupted',
        hint: 'Run the command again.',
      });
  };
  if (!report) return work(assertWanted);
  const hold = (signal: NodeJS.Signals): void => {
    caught ??= signal;
  };
  for (const signal of STOP_SIGNALS) process.on(signal, hold);
  const ending = work(assertWanted);
  const message = await ending.then(describe, messageOf);
  await takePendingEvents();
  for (const signal of STOP_SIGNALS) process.off(signal, hold);
  if (caught) {
    await report(`Interrupted by ${caught}. ${message}`);
    process.kill(process.pid, caught);
    await setTimeout(ARRIVAL_MS);
  }
  return ending;
}
