import type { Field } from './fields.ts';
import type { Item } from './item.ts';
import type { Line } from './lines.ts';

const RULER = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
/** The columns that stand for a field of another name. */
const FIELD_OF_COLUMN: Record<string, string> = { cadence: 'frequency', 'enforced by': 'tool', verification: 'tool' };

/** The rows of the tables that list GC rules or constraints. A name may still start with its id. */
export function tableItems(lines: Line[]): Item[] {
  const items: Item[] = [];
  let columns: string[] | undefined;
  for (const [at, line] of lines.entries()) {
    if (!line.text.includes('|')) columns = undefined;
    else if (RULER.test(line.text))
      columns = cellsOf(lines[at - 1]?.text ?? '').map((cell) => plain(cell).toLowerCase());
    else if (columns) items.push(...readRow(columns, line));
  }
  return items;
}

function readRow(columns: string[], { start, end, text }: Line): Item[] {
  const kind =
    columns.includes('frequency') || columns.includes('cadence')
      ? 'rule'
      : columns.includes('constraint')
        ? 'constraint'
        : undefined;
  const cells = cellsOf(text);
  const cell = (...names: string[]): string | undefined =>
    names.map((name) => cells[columns.indexOf(name)]).find(Boolean);
  const id = cell('#', 'id');
  const name = cell('constraint', 'rule', 'name', 'check') ?? cells[0];
  if (!kind || !name) return [];
  const fields = columns.map((column, at): Field => {
    const key = Object.hasOwn(FIELD_OF_COLUMN, column) ? FIELD_OF_COLUMN[column] : undefined;
    return { start, end, name: column, key: key ?? column, value: cells[at] ?? '' };
  });
  const described = cell('what it checks', 'description', 'action') ?? '';
  // A bare row number is no id: two tables may both count from 1.
  return [
    {
      start,
      end,
      kind,
      id: id && /[a-z]/i.test(id) ? plain(id) : undefined,
      name: plain(name),
      text: described || name,
      fields,
      isLive: true,
    },
  ];
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll('\\|', '|'));
}

function plain(cell: string): string {
  return cell.replaceAll('**', '').trim();
}
