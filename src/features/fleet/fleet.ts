import { Cache } from '../../core/cache.ts';
import { type Check, loadCheck } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { UserError } from '../../core/errors.ts';
import { StateStore } from '../../core/state.ts';
import { amount } from '../../core/text/phrases.ts';
import { selectChecks } from '../../engine/select-checks.ts';
import { driftedCopiesIn } from './copies.ts';
import { Member } from './member.ts';
import type { CheckTally, FleetReport, Job, RepositoryResult } from './result.ts';
import { type Source, sourcesOf } from './sources.ts';
import { LocalWorkers, type WorkerOptions } from './workers/local-workers.ts';
import type { Task } from './workers/queue.ts';

export interface FleetOptions extends WorkerOptions {
  cwd: string;
  sources: string[];
  organisations: string[];
  selection: Job['selection'];
  /** The URL of a Redis or Valkey server. */
  queue: string | undefined;
  /** For one repository. */
  seconds: number;
  now: Date | undefined;
  onSettled(result: RepositoryResult, done: number, total: number): void;
  onNotice(text: string): void;
}

export async function checkFleet(options: FleetOptions): Promise<FleetReport> {
  const { selection, seconds, queue, env, now = new Date() } = options;
  const { sources, notes } = await gatherSources(options);
  const cache = new Cache(StateStore.open(env));
  const order = { version: 1, selection, seconds, now: now.toJSON() } as const;
  let done = 0;
  const members = sources.map(
    (source) => new Member(source, order, cache, (result) => options.onSettled(result, ++done, sources.length)),
  );
  const checks = await Promise.all((await selectChecks(selection.only, selection.skip)).map(loadCheck));
  const localWorkers = new LocalWorkers(options, sources);
  try {
    await runHere(
      queue === undefined ? members : await runThrough(queue, members, localWorkers, options),
      localWorkers,
      options,
    );
  } finally {
    localWorkers.close();
  }
  const repositories = members.flatMap(({ result }) => result ?? []);
  const copies = driftedCopiesIn(members.map(({ result, prints }) => ({ source: result?.source ?? '', prints })));
  return { repositories, findingsByCheck: tallyByCheck(repositories, checks), copies, selection, notes, now };
}

async function gatherSources({
  sources: words,
  organisations,
  workers,
  cwd,
  env,
}: FleetOptions): Promise<{ sources: Source[]; notes: string[] }> {
  const [all, notes] = [[...words], [] as string[]];
  for (const owner of organisations) {
    const { urls, archived, hasToken } = await (await import('../../system/github/organisation.ts')).repositoriesOf(
      owner,
      env,
    );
    // Whatever the server says, it names no folder of this machine.
    for (const url of urls) if (/^[a-z]+:\/\//.test(url)) all.push(url);
    if (archived > 0)
      notes.push(`Left out of ${owner}: ${amount(archived, 'archived repository', 'archived repositories')}.`);
    if (!hasToken) notes.push(`Without GITHUB_TOKEN, only the public repositories of ${owner} are listed.`);
  }
  const { sources, notes: ofFolders } = sourcesOf(all, cwd, env);
  if (sources.length === 0) {
    throw new UserError('There is no repository to check.', {
      code: 'no-sources',
      hint: 'Give folders, git URLs, a file that lists them, or --github-org.',
    });
  }
  if (workers === 0 && sources.some(({ login }) => login !== undefined))
    notes.push(
      'Credentials in URLs do not cross the queue. Each "fleet worker" needs its own, in git or in GITHUB_TOKEN.',
    );
  return { sources, notes: [...notes, ...ofFolders] };
}

async function runHere(members: Member[], localWorkers: LocalWorkers, { workers }: FleetOptions): Promise<void> {
  const waiting = members.values();
  const work = async (): Promise<void> => {
    for (const member of waiting) {
      const answer = await localWorkers.answerTo(member.job());
      member.settle(
        answer.status === 'failed' && answer.isTransient ? await localWorkers.answerTo(member.job()) : answer,
      );
    }
  };
  await Promise.all(Array.from({ length: workers }, work));
}

/** Returns the members that the queue failed on and this machine should try: it may have a folder or a password that others lack. */
async function runThrough(
  queue: string,
  members: Member[],
  localWorkers: LocalWorkers,
  { workers, onNotice }: FleetOptions,
): Promise<Member[]> {
  const [{ serverAt }, { sendThrough }, { joinQueue }] = await Promise.all([
    import('./workers/connection.ts'),
    import('./workers/queue.ts'),
    import('./workers/queue-worker.ts'),
  ]);
  const server = await serverAt(queue);
  const leave = workers > 0 ? await joinQueue(server, workers, localWorkers.answerTo) : undefined;
  const tasks = members.map(
    (member): Task => ({
      job: () => member.job(),
      remember: (answer) => member.remember(answer),
      settle(answer) {
        if (workers === 0 || answer.status !== 'failed' || !answer.isTransient) member.settle(answer);
      },
    }),
  );
  try {
    await sendThrough(server, tasks, onNotice);
    return members.filter(({ result }) => !result);
  } finally {
    // What is still running here belongs to another run. BullMQ will hand it on.
    await leave?.('now');
  }
}

function tallyByCheck(repositories: RepositoryResult[], checks: Check[]): CheckTally[] {
  const findingsByCheck = new Map(
    checks.map(({ id, summary }) => [id, { check: id, summary, repositories: 0, findings: 0 }]),
  );
  for (const { report } of repositories) {
    const hit = report.findings.flatMap(({ check }) => findingsByCheck.get(check) ?? []);
    for (const tally of hit) tally.findings++;
    for (const tally of unique(hit)) tally.repositories++;
  }
  return [...findingsByCheck.values()]
    .filter(({ findings }) => findings > 0)
    .sort((a, b) => b.repositories - a.repositories || b.findings - a.findings);
}
