import { unique } from '../../../../core/collections.ts';
import { amount } from '../../../../core/text/phrases.ts';
import type { HousekeepingOptions } from '../../../../features/twining/index.ts';
import { planHousekeeping, replanning } from '../../../../features/twining/index.ts';
import type { Invocation, Outcome } from '../../command.ts';
import type { CollectFlags } from '../../command-line.ts';
import { flagWords } from '../../command-line.ts';
import { painterFor } from '../../output.ts';
import { housekeepingLines } from './housekeeping-text.ts';
import { collectInStore } from './in-store.ts';

export function housekeeping(invocation: Invocation, flags: HousekeepingOptions & CollectFlags): Promise<Outcome> {
  const { execute, dryRun, savePlan, ...options } = flags;
  const planAndCollect = async (): Promise<Outcome> => {
    invocation.progress.update('Reading the store');
    const change = await planHousekeeping({ ...invocation, writes: execute }, options);
    const { found, plan, draft } = change;
    const files = amount(unique(plan.operations.map(({ path }) => path)).length, 'file');
    return collectInStore(invocation, { execute, dryRun, savePlan }, change, {
      command: ['store', 'housekeeping', ...flagWords(options)],
      lines: housekeepingLines(found, painterFor(invocation.output)),
      result: change.result,
      status: found.failed_passes.length > 0 || draft.damage.some(({ isWholeFile }) => isWholeFile) ? 'failed' : 'done',
      question: `Change ${files}?`,
      summary: `Tidied ${files} of the store`,
      outlook: `Would tidy ${files} of the store`,
      nothing: 'Nothing to clean up.',
    });
  };
  return execute ? replanning(planAndCollect) : planAndCollect();
}
