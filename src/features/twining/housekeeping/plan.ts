import { join } from 'node:path';
import { planInStore, type StoreChange, type StoreOptions } from '../open-store.ts';
import { invalidInput } from './archiving.ts';
import { resultOf } from './result.ts';
import { type Housekeeping, type HousekeepingOptions, housekeeping } from './run-passes.ts';

export interface PlannedHousekeeping extends StoreChange<Housekeeping> {
  /** The object of Twining's own tool. */
  result(isExecuted: boolean): Record<string, unknown>;
}

export async function planHousekeeping(
  where: StoreOptions,
  options: HousekeepingOptions,
): Promise<PlannedHousekeeping> {
  const odd = [options.staleDays, options.metricsRetentionDays].find((days) => days !== undefined && !(days >= 0));
  if (odd !== undefined)
    throw invalidInput(`${odd} is no number of days.`, 'A negative one would select everything. Give a number from 0.');
  const change = await planInStore(where, (draft, around) => housekeeping(draft, options, around));
  const { root, draft, found } = change;
  const absolute = (path: string): string => join(root, path);
  return {
    ...change,
    result: (isExecuted) => ({
      ...resultOf(found, { isExecuted, archiveFile: draft.archiveFile, absolute }),
      backend: draft.store.backend,
    }),
  };
}
