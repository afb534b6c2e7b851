import { availableParallelism } from 'node:os';
import type { WorkerOptions } from '../../../../features/fleet/index.ts';
import type { Invocation } from '../../command.ts';
import { usageError } from '../../invocation.ts';

export function workerOptionsOf(
  { env, progress }: Invocation,
  workers = availableParallelism(),
  mayBeNone = false,
): WorkerOptions {
  if (workers === 0 && !mayBeNone)
    throw usageError(
      'With --workers 0 nothing would be checked.',
      'It is for "fleet check --queue", to leave the work to others.',
    );
  // The processes have no use for the queue's password.
  const { HARNESS_GC_QUEUE: _, ...rest } = env;
  return {
    workers,
    env: rest,
    onContact: progress.notice,
    command: { script: process.argv[1] ?? '', args: ['fleet', 'process'] },
  };
}
