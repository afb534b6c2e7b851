import { setImmediate } from 'node:timers/promises';

/** Those with which a person or a terminal ends a process. */
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Lets in the signals and the input that came during synchronous work. Only the second turn is sure to poll for them. */
export async function takePendingEvents(): Promise<void> {
  await setImmediate();
  await setImmediate();
}
