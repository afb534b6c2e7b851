import { judgeKind } from '../../../claims/engine/judge.ts';
import type { CheckContext, CheckOutcome } from '../../../core/check.ts';
import { uniqueBy } from '../../../core/collections.ts';
import { scopeTest } from '../../../documents/scope.ts';
import { coverageOf, NOT_REVIEWED } from '../coverage.ts';
import { reviewsOf } from '../ledger/reviews.ts';
import { untruth } from './untruth.ts';
import { witness } from './witness.ts';

/** Tests what the ledger says of the documents in scope. */
export async function judgeReviews(context: CheckContext): Promise<CheckOutcome> {
  const reviews = await reviewsOf(context);
  const isInScope = scopeTest(context);
  const documents = reviews.documents.filter(
    (one) => one.names.some(isInScope) && reviews.statementsIn(one).length > 0,
  );
  const [untrue, broken, reviewed] = await Promise.all([
    judgeKind(context, untruth, documents),
    judgeKind(context, witness, documents),
    coverageOf(context, reviews),
  ]);
  // Twins share their witnesses, and one statement may rest on several facts.
  const observations = uniqueBy([...untrue.observations, ...broken.observations], ({ file, line, column, subject }) =>
    [file, line, column, subject].join('\0'),
  );
  return {
    observations,
    files: documents.map(({ path }) => path),
    references: untrue.references + broken.references,
    problems: reviews.problems,
    skipped: reviews.ledgers.length === 0 ? NOT_REVIEWED : undefined,
    result: reviewed && { reviewed },
  };
}
