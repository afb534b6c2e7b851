// The sending side of the queue. Retries and stalled jobs are BullMQ's business; this only makes sure that each job
// is there, and takes each answer once.

import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { JobsOptions, JobType, Queue } from 'bullmq';
import { digestOf } from '../../../core/digest.ts';
import { messageOf } from '../../../core/errors.ts';
import { DAY_SECONDS } from '../../../core/time.ts';
import type { Answer, Job } from '../result.ts';
import { QUEUE_NAME, type Server } from './connection.ts';

const FINISHED: JobType[] = ['completed', 'failed'];
const UNFINISHED: JobType[] = ['waiting', 'active', 'delayed', 'prioritized'];
const OPTIONS: JobsOptions = {
  attempts: 3,
  backoff: { type: 'exponential', delay: 1000 },
  stackTraceLimit: 0,
  // For the answers that an interrupted run never came back for.
  removeOnComplete: { age: DAY_SECONDS },
  removeOnFail: { age: DAY_SECONDS },
};
const BATCH = 500;
const SHORTEST_PAUSE_MS = 50;
const COMMAND_MS = 30_000;
const LONGEST_OUTAGE_MS = 120_000;
const NO_WORKER_MS = 5000;

/** `run` tells this run's jobs from those that an earlier one left. */
type Queued = Job & { run: string };

export interface Task {
  job(): Job;
  /** An answer to an earlier run. Its commit may have moved on since, so the job is sent again. */
  remember(answer: Answer): void;
  settle(answer: Answer): void;
}

/** Resolves once every task is settled. */
export async function sendThrough(server: Server, tasks: Task[], onNotice: (text: string) => void): Promise<void> {
  const connection = await server.connect({ enableOfflineQueue: false, commandTimeout: COMMAND_MS });
  const queue = new server.bullmq.Queue<Queued, Answer>(QUEUE_NAME, {
    connection,
    streams: { events: { maxLen: 0 } },
  }).on('error', () => undefined);
  const sender = new Sender(queue, tasks);
  // BullMQ copies each answer into its stream of events, to which nobody listens. The expiry is for a run that is killed.
  const dropEvents = async (): Promise<void> => {
    const key = queue.toKey('events');
    await connection.multi().xtrim(key, 'MAXLEN', 0).expire(key, DAY_SECONDS).exec();
  };
  let [lastContact, lastAnswer, notice] = [Date.now(), Date.now(), ''];
  const tell = (text: string): void => {
    if (text !== notice && text !== '') onNotice(text);
    notice = text;
  };
  try {
    while (sender.open.size > 0) {
      try {
        if (await sender.reconcile()) lastAnswer = Date.now();
        await dropEvents();
        const hasNoWorker = Date.now() - lastAnswer > NO_WORKER_MS && (await queue.getActiveCount()) === 0;
        tell(hasNoWorker ? `Waiting for a worker of this version to join ${server.name}` : '');
        lastContact = Date.now();
      } catch (error) {
        const fault =
          connection.status === 'ready' ? messageOf(error).replace(/\.?(?: script:.*)?$/s, '') : 'it is not connected';
        tell(`Waiting for ${server.name} to work again: ${fault}`);
        if (Date.now() - lastContact > LONGEST_OUTAGE_MS)
          sender.giveUp(`The queue at ${server.name} stopped working: ${fault}. Run the command again to resume.`);
      }
      // Each poll lists all ids, so a long queue is polled less often.
      if (sender.open.size > 0) await setTimeout(Math.max(SHORTEST_PAUSE_MS, sender.open.size / 5));
    }
  } finally {
    await queue.close().catch(() => undefined);
    connection.disconnect();
  }
}

class Sender {
  /** By the id of their job. A task that has left this map is never settled again. */
  readonly open: Map<string, Task>;
  private readonly run = randomUUID();

  constructor(
    private readonly queue: Queue<Queued, Answer>,
    tasks: Task[],
  ) {
    // The same work has the same id, so a resumed run finds the jobs that are still there.
    const idOf = ({ now, ...job }: Job): string => `job-${digestOf(JSON.stringify([job, now.slice(0, 10)]))}`;
    this.open = new Map(tasks.map((task) => [idOf(task.job()), task]));
  }

  /** Asks for the state rather than listening for events, which a restart would lose. Says whether an answer came. */
  async reconcile(): Promise<boolean> {
    const present = new Set(await this.queue.getRanges([...UNFINISHED, ...FINISHED], 0, -1));
    const missing = [...this.open].filter(([id]) => !present.has(id));
    for (let at = 0; at < missing.length; at += BATCH) {
      await this.queue.addBulk(
        missing.slice(at, at + BATCH).map(([jobId, task]) => ({
          name: 'check',
          data: { ...task.job(), run: this.run },
          opts: { ...OPTIONS, jobId },
        })),
      );
    }
    const finished = (await this.queue.getRanges(FINISHED, 0, -1)).filter((id) => this.open.has(id));
    await Promise.all(finished.slice(0, BATCH).map((id) => this.collect(id)));
    return finished.length > 0;
  }

  giveUp(reason: string): void {
    for (const task of this.open.values()) task.settle({ status: 'failed', reason, isTransient: true });
    this.open.clear();
  }

  private async collect(id: string): Promise<void> {
    const job = await this.queue.getJob(id);
    const task = this.open.get(id);
    if (!task || job?.finishedOn === undefined) return;
    const answer: Answer = job.returnvalue ?? {
      status: 'failed',
      reason: `${job.failedReason.replace(/\.$/, '')}.`,
      isTransient: true,
    };
    this.open.delete(id);
    if (job.data.run === this.run) {
      task.settle(answer);
      await job.remove();
    } else {
      // It may belong to a run that is still waiting for it, so it stays.
      task.remember(answer);
      this.open.set(`${id}-${this.run}`, task);
    }
  }
}
