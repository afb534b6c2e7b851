import type { CheckContext, CheckOutcome } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { memoryOf } from '../../loading/index.ts';
import { hasLog } from '../reflections/places.ts';
import { graphsOf } from './graphs.ts';

/** The outcome of a check that reads every kind of memory. */
export async function memoryOutcome(context: CheckContext, observations: Observation[]): Promise<CheckOutcome> {
  const [memory, { graphs, problems }] = await Promise.all([memoryOf(context), graphsOf(context)]);
  const log = hasLog(context) ? await (await import('../reflections/log.ts')).logOf(context) : undefined;
  const files = [[...memory.files, ...graphs].map(({ file }) => file), log?.file ?? [], log?.fragments ?? []]
    .flat()
    .map(({ path }) => path);
  return outcomeInScope(
    context,
    { observations, files, problems: [...memory.problems, ...(log?.problems ?? []), ...problems] },
    'no instruction files',
  );
}
