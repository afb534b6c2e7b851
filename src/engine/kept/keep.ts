// Runs a check, and stores its answer with the conditions under which that holds.

import { Recording, recorded, watchedEnvironment, watchedTime } from '../../core/recording.ts';
import { type Answered, GitStamper, groupsOf } from '../../system/git/stamps/take.ts';
import type { CheckOptions } from '../check.ts';
import type { Examination } from '../examine.ts';
import type { Project } from '../project.ts';
import { type Conditions, digestOfValues } from './conditions.ts';
import { type Entry, storeEntry } from './entries.ts';

/** What a door makes of a check. */
export interface Presentation<Answer> {
  /**
   * All that the answer depends on besides the check, such as its format and the width of the terminal. It must
   * tell apart any `checks` that differ and have the same ids.
   */
  key: unknown;
  /** For how many days of the calendar it may serve, by default one. */
  days?: number;
  /**
   * Called only if the check runs, with options whose `env` notes what is read. The answer is stored as JSON, so it must
   * be redacted already.
   */
  load(options: CheckOptions): Promise<(examination: Examination) => Answer | Promise<Answer>>;
}

/** Without a name, it only checks. */
export async function checkAndKeep<Answer>(
  name: string | undefined,
  options: CheckOptions,
  presentation: Presentation<Answer>,
): Promise<Answer> {
  if (name === undefined) return (await run(options, presentation)).answer;
  const { env = process.env, now, base, staged } = options;
  const [recording, started, stamper] = [new Recording(), new Date(), new GitStamper(env)];
  const watched = { ...options, env: watchedEnvironment(env, recording), now: now ?? watchedTime(started) };
  const { answer, hasFailed, leeway, project } = await recorded(recording, async () => {
    const [done, { leewayOf }] = await Promise.all([run(watched, presentation), import('./leeway.ts')]);
    const hasLeeway = recording.isComplete && options.at === undefined;
    return { ...done, leeway: hasLeeway ? await leewayOf(done.project, recording, base) : undefined };
  });
  let entry: Entry<Answer> | undefined;
  // A base is given anew each time, so only an answer with leeway can serve again.
  if (recording.isComplete && !hasFailed && (leeway || !base)) {
    const midnight = new Date(started).setHours(24 * (presentation.days ?? 1), 0, 0, 0);
    const conditions: Conditions = {
      from: started.getTime(),
      until: now ? midnight : Math.min(recording.until, midnight),
      ...(await whatWasRead(recording, project.root, stamper)),
      isStaged: staged === true,
      leeway,
      passed: [],
    };
    entry = { conditions, answer };
  }
  const isSafe = entry && !(await (await import('./secrets.ts')).mayHoldSecret(entry, project.root, env));
  storeEntry(name, isSafe ? entry : undefined, env);
  return answer;
}

async function run<Answer>(
  options: CheckOptions,
  { load }: Presentation<Answer>,
): Promise<{ answer: Answer; hasFailed: boolean; project: Project }> {
  const { openAndExamine } = await import('../check.ts');
  // The check is started first, so that the rest loads while git is at work.
  const [examination, present] = await Promise.all([openAndExamine(options), load(options)]);
  const hasFailed = examination.report.checks.some(({ status }) => status === 'failed');
  return { answer: await present(examination), hasFailed, project: examination.project };
}

async function whatWasRead(
  recording: Recording,
  root: string,
  stamper: GitStamper,
): Promise<Pick<Conditions, 'variables' | 'values' | 'paths' | 'stamps' | 'answers' | 'git'>> {
  const answered = [...recording.answers].map(([question, answer]): Answered => [JSON.parse(question), answer]);
  const answers = answered.map((one) => ({ question: one[0], reply: one[1].reply, groups: groupsOf(root, one) }));
  return {
    variables: [...recording.variables.keys()],
    values: digestOfValues([...recording.variables.values()]),
    paths: [...recording.stamps.keys()],
    stamps: [...recording.stamps.values()],
    answers,
    git: await stamper.take(
      root,
      answers.flatMap(({ groups }) => groups ?? []),
      answered,
    ),
  };
}
