import type { CheckContext, CheckOutcome } from '../../core/check.ts';
import { uniqueBy } from '../../core/collections.ts';
import { documentOutcome } from '../../documents/outcome.ts';
import type { Judged } from './judge.ts';

/** The outcome of a check that is made of kinds of claim. Where two kinds mark the same words, the first one speaks. */
export async function outcomeOfKinds(context: CheckContext, pending: Promise<Judged>[]): Promise<CheckOutcome> {
  const kinds = await Promise.all(pending);
  const all = kinds
    .flatMap((kind) => kind.observations)
    .sort((a, b) => Number(a.severity === 'info') - Number(b.severity === 'info'));
  return documentOutcome(context, {
    observations: uniqueBy(all, ({ file, line, column }) => `${line}:${column}:${file}`),
    references: kinds.reduce((sum, { references }) => sum + references, 0),
    problems: kinds.flatMap(({ problems = [] }) => problems),
    notes: kinds.flatMap(({ notes = [] }) => notes),
  });
}
