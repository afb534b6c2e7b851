import { amount } from '../../../../core/text/phrases.ts';
import {
  idOf,
  openLog,
  type ReadOptions,
  requireArchive,
  type Selection,
  selectEntries,
  whereIs,
} from '../../../../features/memory/index.ts';
import { printJson } from '../../../../report/json.ts';
import { printable, printableLines } from '../../../../report/printable.ts';
import { noteLines, paragraphs } from '../../../../report/text.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { entryJson } from './entry-json.ts';

export async function read(invocation: Invocation, flags: ReadOptions): Promise<Outcome> {
  const { context, notes } = await openLog(invocation);
  if (flags.includeArchived) await requireArchive(context);
  const selection = await selectEntries(context, flags);
  const { entries, total, bound, overBudget } = selection;
  return {
    status: 'done',
    render(format, paint) {
      if (format === 'json')
        return printJson({
          notes,
          result: { entries: entries.map(entryJson), total, omitted: total - entries.length, overBudget, bound },
        });
      const shown = entries.map((entry) => [
        paint('dim', printable(`[${idOf(entry)}] ${whereIs(entry)}`)),
        ...printableLines(entry.main.file.slice(entry.main)),
      ]);
      return paragraphs([...shown, noteLines(notes, paint), [paint('bold', summaryOf(selection, flags))]]);
    },
  };
}

function summaryOf({ entries, total, bound, overBudget }: Selection, { about }: ReadOptions): string {
  const isBounded = bound && about === undefined && entries.length + overBudget < total;
  return [
    entries.length === total
      ? amount(total, 'entry', 'entries')
      : `${entries.length} of ${amount(total, 'entry', 'entries')}`,
    ...(about !== undefined && entries.length > 1 ? ['the most relevant first'] : []),
    ...(isBounded
      ? [`the newest ${bound.count} and the last ${amount(bound.days, 'day')} (--all reads the rest)`]
      : []),
    ...(overBudget > 0 ? [`${overBudget} more did not fit --max-bytes`] : []),
  ].join(' · ');
}
