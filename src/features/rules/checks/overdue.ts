import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { lateAssessment, unreviewedAffordances } from '../schedule/reviews.ts';
import { staleSnapshot } from '../schedule/snapshots.ts';
import { passedSunsets } from '../schedule/sunsets.ts';

export const overdue: Check = {
  id: 'overdue',
  category: 'schedule',
  summary: 'A snapshot, a review or a sunset date has passed.',
  explanation: `- **warning**: the newest health snapshot is older than the cadence in \`HARNESS.md\` allows (10, 21 or 30 days) or than the rule "Snapshot staleness" says, whichever is stricter. The default is 30 days.
- **warning**: an affordance's \`Last reviewed\` is over 180 days old, missing or in the future. The marker \`affordance-review-threshold-days\` sets another limit.
- **warning**: the day under \`## Next Assessment\` in the newest assessment has passed.
- **warning**: the day of a \`redirect-sunset:\` comment has passed.
- **warning**: one of these dates is ambiguous, as \`03/02/2026\` is.

Dates come from names and text, never from modification times. There is no fix.`,
  needs: [],

  async find(context) {
    const parts = await Promise.all(
      [staleSnapshot, unreviewedAffordances, lateAssessment, passedSunsets].map((find) => find(context)),
    );
    const examined = {
      observations: parts.flatMap((part) => part.observations),
      files: parts.flatMap((part) => part.files),
      problems: parts.flatMap((part) => part.problems),
    };
    return outcomeInScope(context, examined, 'no snapshots, dates of review or sunsets');
  },
};
