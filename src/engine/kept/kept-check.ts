// A check of an unchanged project is answered from the cache. Nothing here may load the checks.

import { Cache } from '../../core/cache.ts';
import { digestOf } from '../../core/digest.ts';
import { Recording, recorded, watchedEnvironment, watchedTime } from '../../core/recording.ts';
import { StateStore } from '../../core/state.ts';
import type { CheckOptions } from '../check.ts';
import type { Examination } from '../examine.ts';
import type { Project } from '../project.ts';
import { type Conditions, conditionsHold, conditionsOf, wordsIn } from './conditions.ts';

/** Set by the build. Without it, nothing watches `node:fs`, so nothing can be kept. */
declare const BUILD_ID: string | undefined;

const PREFIX = 'check-';
const VERSION = 2;
const LIMITS = { entries: 200, bytes: 64 * 1024 * 1024 };

interface Entry<Answer> {
  conditions: Conditions;
  answer: Answer;
}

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

export async function keptCheck<Answer>(options: CheckOptions, presentation: Presentation<Answer>): Promise<Answer> {
  const name = nameOf(options, presentation);
  if (name === undefined) return (await run(options, presentation)).answer;
  const kept = await keptAnswer(options, presentation);
  if (kept !== undefined) return kept;

  const { env = process.env, now, base } = options;
  const [recording, started] = [new Recording(), new Date()];
  const watched = { ...options, env: watchedEnvironment(env, recording), now: now ?? watchedTime(started) };
  const { answer, hasFailed, leeway } = await recorded(recording, async () => {
    const [done, { leewayOf }] = await Promise.all([run(watched, presentation), import('./leeway.ts')]);
    return { ...done, leeway: recording.isComplete ? await leewayOf(done.project, recording, base) : undefined };
  });
  if (now) recording.until = Number.POSITIVE_INFINITY;
  recording.until = Math.min(recording.until, new Date(started).setHours(24 * (presentation.days ?? 1), 0, 0, 0));
  const entry: Entry<Answer> = { conditions: conditionsOf(recording, started, leeway), answer };
  const cache = new Cache(StateStore.open(env));
  // A base is given anew each time, so only an answer with leeway can serve again.
  if (recording.isComplete && !hasFailed && (leeway || !base) && !(await mayHoldSecret(entry))) {
    cache.write(name, Buffer.from(JSON.stringify(entry)));
    cache.limit(PREFIX, LIMITS);
  } else cache.remove(name);
  return answer;
}

/** Undefined if the check would have to run. */
export async function keptAnswer<Answer>(
  options: CheckOptions,
  presentation: Presentation<Answer>,
): Promise<Answer | undefined> {
  const { env = process.env } = options;
  const name = nameOf(options, presentation);
  const stored = name === undefined ? undefined : new Cache(StateStore.open(env)).read(name);
  const kept: Entry<Answer> | undefined = stored && JSON.parse(stored.toString());
  return kept && (await conditionsHold(kept.conditions, env, options)) ? kept.answer : undefined;
}

function nameOf(options: CheckOptions, { key }: Presentation<unknown>): string | undefined {
  const { env, onProgress, onNotice, base, checks, ...settings } = options;
  if (typeof BUILD_ID === 'undefined' || !Object.values(settings).every(fitsInKey)) return undefined;
  return (
    PREFIX +
    digestOf(JSON.stringify([VERSION, BUILD_ID, settings, checks?.map(({ id }) => id), !base, ofProcess(), key]))
  );
}

/** Those of all projects, since an entry's name does not tell whose lines it quotes. */
export function forgetKeptChecks(state: StateStore): void {
  new Cache(state).limit(PREFIX, { entries: 0, bytes: 0 });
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

/** JSON would lose what a map or a function stands for. */
function fitsInKey(value: unknown): boolean {
  return Array.isArray(value) ? value.every(fitsInKey) : value instanceof Date || Object(value) !== value;
}

/** What Node itself takes from the process. */
function ofProcess(): unknown[] {
  const { TZ, LANG, LC_ALL, HOME } = process.env;
  return [process.version, process.getuid?.(), new Date().getTimezoneOffset(), TZ, LANG, LC_ALL, HOME];
}

/** The conditions cannot be redacted, and the answer's redaction knows only some shapes of secret. */
async function mayHoldSecret({ conditions, answer }: Entry<unknown>): Promise<boolean> {
  const { redact } = await import('../../core/secrets/redact.ts');
  const { hasUnknownSecret } = await import('../../core/secrets/unknown.ts');
  const words = wordsIn(conditions).join('\n');
  // One search of them all is quick, but may take one word for the name of the next.
  if (redact(words) !== words && wordsIn(conditions).some((word) => redact(word) !== word)) return true;
  const text = JSON.stringify([answer, words]);
  // Without JSON's escapes and the colours, and only the long words, which is much faster to search.
  const runs = new Set(text.replace(/\\(?:u001b\[\d+m|.)/g, ' ').match(/[\w+/-]{32,}/g));
  return hasUnknownSecret([...runs].filter((one) => /[A-Z]/.test(one)).join('\n'));
}
