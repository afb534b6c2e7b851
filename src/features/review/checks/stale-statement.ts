import { judgeKind } from '../../../claims/engine/judge.ts';
import type { Check } from '../../../core/check.ts';
import { uniqueBy } from '../../../core/collections.ts';
import { scopeTest } from '../../../documents/scope.ts';
import { coverageOf } from '../coverage.ts';
import { reviewsOf } from '../ledger/reviews.ts';
import { untruth } from './untruth.ts';
import { witness } from './witness.ts';

export const staleStatement: Check = {
  id: 'stale-statement',
  category: 'documentation',
  summary: 'A review found a statement untrue, or the code no longer has what a reviewed statement rests on.',
  explanation: `\`harness-gc review\` has a model read the instructions once. For each true statement it gives a witness: the fact in the code that it rests on, as \`MAX_RETRIES = 3\` for "retried 3 times". Its findings and the witnesses are verified, and kept in \`.harness-gc/reviews/\`. This check tests them with no model.

- **warning**: the statement was found untrue, and the facts that showed it still hold. Or its witness broke: the finding says what the code had, what it has now, and which commit changed it.
- **info**: a witness's text has left its file, but other code still has it or the quoted words, so it may only have moved. The passage is due for the next review.

A witness follows its statement through rewrapping and moves, and its file through renames. It ends with its statement. If the statement is still true, the next review gives it a new witness.

The fix, for review, is the model's replacement, or the new count or value.`,
  needs: [],

  async find(context) {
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
      skipped: reviews.ledgers.length === 0 ? 'nothing has been reviewed' : undefined,
      result: reviewed && { reviewed },
    };
  },
};
