import { joinQueue, LocalWorkers, repositoriesCounted, serverAt } from '../../../../features/fleet/index.ts';
import { printable } from '../../../../report/printable.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { warn } from '../../output.ts';
import { plainOutcome } from '../../plain-outcome.ts';
import { workerOptionsOf } from './worker-options.ts';

export async function worker(invocation: Invocation, flags: { queue: string; workers?: number }): Promise<Outcome> {
  const options = workerOptionsOf(invocation, flags.workers);
  const log = (text: string): void => void warn(`${printable(text)}\n`);
  const server = await serverAt(flags.queue);
  const localWorkers = new LocalWorkers(options);
  let jobs = 0;
  const leave = await joinQueue(server, options.workers, async (job) => {
    log(`${job.location}: started`);
    const answer = await localWorkers.answerTo(job);
    jobs++;
    log(`${job.location}: ${answer.status === 'failed' ? `failed: ${answer.reason}` : answer.status}`);
    return answer;
  });
  const stopped = firstSignal();
  log(`Joined ${server.name}, for ${repositoriesCounted(options.workers)} at a time.`);
  await stopped;
  log('Finishing the running jobs. A second signal stops at once.');
  await leave('gently');
  localWorkers.close();
  return plainOutcome({ json: { result: { jobs } }, lines: [`Stopped after ${repositoriesCounted(jobs)}.`] });
}

function firstSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}
