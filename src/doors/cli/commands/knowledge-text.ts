import type { Item, Synced } from '../../../features/crewhaus/index.ts';
import { printable, printableLines } from '../../../report/printable.ts';
import { tableLines } from '../../../report/table.ts';

const MOST_PULLS = 10;

/** All that leaves a harness is shown in full, since a push is never undone. */
export function syncLines({ folder, name, pushed, withdrawn, heldBack, pulled, retracted }: Synced): string[] {
  const table = tableLines([
    ...rowsOf('push', pushed),
    ...rowsOf('withdraw', withdrawn),
    ...rowsOf('hold back', heldBack),
    ...rowsOf('pull', pulled, MOST_PULLS),
    ...rowsOf('retract', retracted, MOST_PULLS),
  ]);
  const lines = table.flatMap((row, at) => [row, ...quotationOf(pushed[at])]);
  return lines.length > 0 ? [printable(folder === '.' ? name : folder), ...lines.map((line) => `  ${line}`)] : [];
}

function rowsOf(verb: string, items: Item[], most = items.length): string[][] {
  const rows = items
    .slice(0, most)
    .map(({ kind, name, masked = [], reason = '' }) => [
      verb,
      kind,
      name,
      masked.length > 0 ? `masked: ${masked.join(', ')}` : reason,
    ]);
  return items.length > most ? [...rows, [verb, '', `and ${items.length - most} more`, '--json has them all']] : rows;
}

function quotationOf(item: Item | undefined): string[] {
  if (item?.text === undefined) return [];
  const lines = printableLines(item.text.replaceAll('\r\n', '\n').trimEnd()).map((line) => `  | ${line}`.trimEnd());
  return item.tags?.length ? [...lines, `  tags: ${item.tags.map(printable).join(', ')}`] : lines;
}
