import { hostname } from 'node:os';
import * as z from 'zod';
import { DAY_SECONDS } from '../../../core/time.ts';
import type { Answer, Job } from '../result.ts';
import { QUEUE_NAME, type Server } from './connection.ts';

/** The work is done in other processes, so this one is always free to renew its locks, and they can be short. */
const LOCK_MS = 10_000;
const MOST_STALLS = 3;

/** Resolves once it has joined, with the way to leave. Leaving gently lets the running jobs finish. */
export async function joinQueue(
  server: Server,
  concurrency: number,
  answerTo: (job: Job) => Promise<Answer>,
): Promise<(manner: 'gently' | 'now') => Promise<void>> {
  const names = z.array(z.string()).optional();
  const schema = z.object({
    version: z.literal(1),
    location: z.string(),
    selection: z.object({
      only: names,
      skip: names,
      all: z.boolean().optional(),
      docs: z.boolean().optional(),
      baseline: z.boolean().optional(),
    }),
    now: z.iso.datetime(),
    seconds: z.number().positive().max(DAY_SECONDS),
    known: z.string().optional(),
  });
  const connection = await server.connect({ maxRetriesPerRequest: null });
  const worker = new server.bullmq.Worker<unknown, Answer>(
    QUEUE_NAME,
    async ({ data }) => {
      const { data: job } = schema.safeParse(data);
      if (!job) throw new server.bullmq.UnrecoverableError('The worker does not understand this job');
      const answer = await answerTo(job);
      if (answer.status === 'failed' && answer.isTransient) throw new Error(`On ${hostname()}: ${answer.reason}`);
      return answer;
    },
    {
      connection,
      concurrency,
      lockDuration: LOCK_MS,
      stalledInterval: LOCK_MS / 2,
      maxStalledCount: MOST_STALLS,
      runRetryDelay: 1000,
    },
  );
  // BullMQ gets over a lost connection or a lost lock by itself.
  worker.on('error', () => undefined);
  return async (manner) => {
    // With the server gone, a gentle close would wait for it for ever.
    await worker.close(manner === 'now' || connection.status !== 'ready');
    connection.disconnect();
  };
}
