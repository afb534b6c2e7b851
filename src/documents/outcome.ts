import type { CheckContext, CheckOutcome } from '../core/check.ts';
import { NO_INSTRUCTIONS } from '../core/report.ts';
import { discover } from './discover.ts';

/** The outcome of a check that reads the project's documents, with the files that it covered and could not read. */
export async function documentOutcome(
  context: CheckContext,
  found: Omit<CheckOutcome, 'files'>,
): Promise<CheckOutcome> {
  const { documents, problems } = await discover(context);
  return {
    ...found,
    files: documents.map(({ path }) => path),
    problems: [...problems, ...(found.problems ?? [])],
    skipped: documents.length === 0 ? NO_INSTRUCTIONS : undefined,
  };
}
