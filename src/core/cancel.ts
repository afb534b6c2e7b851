import { Refusal } from './errors.ts';
import { takePendingEvents } from './event-loop.ts';

export async function stopIfCancelled(signal: AbortSignal | undefined): Promise<void> {
  if (!signal) return;
  await takePendingEvents();
  if (signal.aborted)
    throw new Refusal('The call was cancelled. No files were modified.', { code: 'cancelled', hint: 'Call it again.' });
}
