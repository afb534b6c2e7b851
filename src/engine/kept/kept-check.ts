// A check of an unchanged project is answered from the cache. Nothing here may load the checks.

import type { CheckOptions } from '../check.ts';
import { answerNamed, entryName } from './entries.ts';
import type { Presentation } from './keep.ts';

export async function keptCheck<Answer>(options: CheckOptions, presentation: Presentation<Answer>): Promise<Answer> {
  return (await keptAnswer(options, presentation)) ?? newAnswer(options, presentation);
}

/** Undefined if the check would have to run. */
export function keptAnswer<Answer>(options: CheckOptions, { key }: Presentation<Answer>): Promise<Answer | undefined> {
  return answerNamed(nameOf(options, key), options.env ?? process.env, options.base);
}

/** Runs the check, and keeps its answer. */
export async function newAnswer<Answer>(options: CheckOptions, presentation: Presentation<Answer>): Promise<Answer> {
  return (await import('./keep.ts')).checkAndKeep(nameOf(options, presentation.key), options, presentation);
}

function nameOf(options: CheckOptions, key: unknown): string | undefined {
  const { env, onProgress, onNotice, base, checks, ...settings } = options;
  return Object.values(settings).every(fitsInKey)
    ? entryName([settings, checks?.map(({ id }) => id), !base, key])
    : undefined;
}

/** JSON would lose what a map or a function stands for. */
function fitsInKey(value: unknown): boolean {
  return Array.isArray(value) ? value.every(fitsInKey) : value instanceof Date || Object(value) !== value;
}
