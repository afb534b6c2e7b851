import { amount } from '../../../../core/text/phrases.ts';
import {
  archiveStale,
  planInStore,
  replanning,
  staleRecords,
  unknownDecision,
} from '../../../../features/twining/index.ts';
import { printable } from '../../../../report/printable.ts';
import type { Invocation, Outcome } from '../../command.ts';
import type { CollectFlags } from '../../command-line.ts';
import { staleLine } from './housekeeping-text.ts';
import { collectInStore } from './in-store.ts';

export function archive(
  invocation: Invocation,
  named: string[],
  { reason, ...flags }: CollectFlags & { reason?: string },
): Promise<Outcome> {
  const planAndCollect = async (): Promise<Outcome> => {
    const change = await planInStore({ ...invocation, writes: flags.execute }, async (draft, around) => {
      const stale = named.length > 0 ? [] : await staleRecords(draft, around);
      const reasons = Object.fromEntries(
        stale.map(({ id, reasons: why }) => [id, why.map(({ detail }) => detail).join('; ')]),
      );
      return {
        stale,
        result: await archiveStale(draft, { ids: [...named, ...stale.map(({ id }) => id)], reason, reasons }),
      };
    });
    const { stale, result } = change.found;
    const { archived_decisions: decisions, archived_entries: entries, not_found: unknown, warning } = result;
    if (unknown.length > 0 && result.total_archived === 0)
      throw unknownDecision(unknown, 'Check the id, or name none to see the stale records.', 'decision or entry');
    const extent = amount(result.total_archived, 'record');
    const lines =
      stale.length > 0
        ? stale.map(staleLine)
        : [...decisions.map((id) => `decision ${id}`), ...entries.map((id) => `entry ${id}`)];
    change.notes.push(...unknown.map((id) => `There is no record ${id}.`), ...(warning ? [warning] : []));
    return collectInStore(invocation, flags, change, {
      command: ['store', 'archive-stale', ...named, ...(reason === undefined ? [] : ['--reason', reason])],
      lines: [lines.map(printable)],
      result: () => result,
      question: `Archive ${extent}?`,
      summary: `Archived ${extent}`,
      outlook: `Would archive ${extent}`,
      nothing: named.length > 0 ? 'Nothing to archive.' : 'The staleness review has no candidate.',
    });
  };
  return flags.execute ? replanning(planAndCollect) : planAndCollect();
}
