import type { Check } from '../../../core/check.ts';
import { discover } from '../../../documents/discover.ts';
import { coverageOf, NOT_REVIEWED } from '../coverage.ts';
import { LEDGER_FOLDER } from '../ledger/folder.ts';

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
    if (context.snapshot.entry(LEDGER_FOLDER)) return (await import('./judge-reviews.ts')).judgeReviews(context);
    const { documents } = await discover(context);
    const reviewed = await coverageOf(context, { documents, isRead: () => false });
    return { observations: [], files: [], skipped: NOT_REVIEWED, result: reviewed && { reviewed } };
  },
};
