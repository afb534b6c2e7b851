import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';

export const oldSnapshot: Check = {
  id: 'old-snapshot',
  category: 'schedule',
  summary: 'A health snapshot is old enough for the archive.',
  explanation: `- **warning**: the day in the name of a file in \`observability/snapshots\` is more than 180 days ago, or more than the rule "Observability archive" says.

The fix moves it to \`observability/archive\`. It is safe unless a Markdown file that stays links to it.`,
  needs: [],

  async find(context) {
    const { NO_SNAPSHOTS, oldSnapshots } = await import('../schedule/snapshots.ts');
    return outcomeInScope(context, await oldSnapshots(context), NO_SNAPSHOTS);
  },
};
