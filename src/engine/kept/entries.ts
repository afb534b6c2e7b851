// The kept results, by name. A check that is answered from here loads little else.

import { Cache } from '../../core/cache.ts';
import { digestOf } from '../../core/digest.ts';
import { StateStore } from '../../core/state.ts';
import type { Base } from '../views.ts';
import type { Conditions } from './conditions.ts';
import { testConditions } from './test-conditions.ts';

/** Set by the build. Without it, nothing watches `node:fs`, so nothing can be kept. */
declare const BUILD_ID: string | undefined;

const PREFIX = 'check-';
const VERSION = 3;
const LIMITS = { entries: 200, bytes: 64 * 1024 * 1024 };

export interface Entry<Answer> {
  conditions: Conditions;
  answer: Answer;
}

/** `key` is all that the result depends on besides its conditions. Undefined if nothing can be kept. */
export function entryName(key: unknown[]): string | undefined {
  if (typeof BUILD_ID === 'undefined') return undefined;
  return PREFIX + digestOf(JSON.stringify([VERSION, BUILD_ID, ofProcess(), key]));
}

/** Undefined if the check would have to run. */
export async function answerNamed<Answer>(
  name: string | undefined,
  env: NodeJS.ProcessEnv,
  base?: Base,
): Promise<Answer | undefined> {
  if (name === undefined) return undefined;
  const cache = new Cache(StateStore.open(env));
  const stored = cache.read(name);
  if (!stored) return undefined;
  const kept: Entry<Answer> = JSON.parse(stored.toString());
  const conditions = await testConditions(kept.conditions, env, base);
  if (conditions && conditions !== kept.conditions)
    cache.write(name, Buffer.from(JSON.stringify({ ...kept, conditions })));
  return conditions && kept.answer;
}

/** Without an entry, it removes the one that is there. */
export function storeEntry(name: string, entry: Entry<unknown> | undefined, env: NodeJS.ProcessEnv): void {
  const cache = new Cache(StateStore.open(env));
  if (entry) {
    cache.write(name, Buffer.from(JSON.stringify(entry)));
    cache.limit(PREFIX, LIMITS);
  } else cache.remove(name);
}

/** Those of all projects, since an entry's name does not tell whose lines it quotes. */
export function forgetKeptChecks(state: StateStore): void {
  new Cache(state).limit(PREFIX, { entries: 0, bytes: 0 });
}

/** What Node itself takes from the process. */
function ofProcess(): unknown[] {
  const { TZ, LANG, LC_ALL, HOME } = process.env;
  return [process.version, process.getuid?.(), new Date().getTimezoneOffset(), TZ, LANG, LC_ALL, HOME];
}
