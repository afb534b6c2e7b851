import type { CheckContext } from '../../../core/check.ts';
import { filterAsync } from '../../../core/collections.ts';
import { globOf } from '../facts.ts';
import { newPathOf } from '../renames.ts';
import { reviewsOf, type Statement } from './reviews.ts';

/** The reviewed statements whose facts name a file, or were found in it, also under an earlier name. */
export async function statementsRestingOn(context: CheckContext, source: string): Promise<Statement[]> {
  const { documents, statementsIn } = await reviewsOf(context);
  return filterAsync(documents.flatMap(statementsIn), async ({ entry }) => {
    const paths = 'fact' in entry ? [...entry.found, globOf(entry.fact)] : entry.facts.map(globOf);
    return (
      paths.includes(source) || (await Promise.all(paths.map((path) => newPathOf(context, path)))).includes(source)
    );
  });
}
