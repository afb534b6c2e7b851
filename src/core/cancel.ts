import { setImmediate } from 'node:timers/promises';
import { Refusal } from './errors.ts';

export async function stopIfCancelled(signal: AbortSignal | undefined): Promise<void> {
  if (!signal) return;
  // A cancellation that came while we were busy has not been read yet. Input is read between two turns of the loop.
  await setImmediate();
  await setImmediate();
  if (signal.aborted)
    throw new Refusal('The call was cancelled. No files were modified.', { code: 'cancelled', hint: 'Call it again.' });
}
