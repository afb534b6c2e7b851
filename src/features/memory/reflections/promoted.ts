import type { CheckContext, CheckOutcome, Files } from '../../../core/check.ts';
import type { Fix } from '../../../core/finding.ts';
import { logOf, nameOfEntry, promotedLine, type Reflection } from './log.ts';
import { archivalOf, BY_PROMOTION } from './moves.ts';
import { logOutcome, placeOfEntry } from './outcome.ts';
import { verifyPromotion } from './verify.ts';

/** An active entry with a Promoted line. It has a `fix` if it can be archived, and `reason` says why or why not. */
export interface Promoted {
  entry: Reflection;
  fix: Fix | undefined;
  reason: string;
}

export async function promotedEntries(context: Files & { now: Date }): Promise<Promoted[]> {
  const found: Promoted[] = [];
  for (const entry of (await logOf(context)).active) {
    const verdict = await verifyPromotion(context, entry);
    if (!verdict) continue;
    const fix = verdict.holds ? await archivalOf(context, entry, BY_PROMOTION, 'safe', verdict.premises) : undefined;
    const obstacle = entry.date ? 'a file of the log cannot be read' : 'it has no date, so it belongs to no year';
    found.push({ entry, fix, reason: !verdict.holds ? verdict.reason : fix ? verdict.proof : obstacle });
  }
  return found;
}

export function promotedOutcome(context: CheckContext): Promise<CheckOutcome> {
  return logOutcome(context, async () =>
    (await promotedEntries(context)).map(({ entry, fix, reason }) => ({
      severity: 'warning',
      ...placeOfEntry(entry, promotedLine(entry.main)),
      message: `${nameOfEntry(entry)} ${fix ? 'is promoted, and can be archived' : 'is marked as promoted, but has to stay'}`,
      evidence: [{ text: reason }],
      fix,
    })),
  );
}
