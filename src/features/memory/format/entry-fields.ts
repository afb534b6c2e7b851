import { memo, memoByName } from '../../../core/memo.ts';
import { slipFor } from '../../../core/policy/spelling.ts';
import { type Field, readFields } from '../../../formats/harness-md/fields.ts';
import { isEntryField, type Written } from './entries.ts';

/** The names that other dialects give to the standard fields. */
const KEYS = new Map(
  Object.entries({
    'what was surprising': 'surprise',
    'what surprised me': 'surprise',
    surprises: 'surprise',
    'what changed': 'task',
    context: 'task',
    learning: 'proposal',
    lesson: 'proposal',
    'what future agents should know': 'proposal',
  }),
);

/** Read even when misspelt, or the entry would seem to teach nothing. */
const LESSONS = ['surprise', 'proposal', 'improvement'];
const standardKey = memoByName((key) => KEYS.get(key) ?? slipFor(key, LESSONS) ?? key);

export const fieldsOf = memo(({ file, start, end, dialect }: Written): Field[] => {
  let offset = start;
  const lines = file.text
    .slice(start, end)
    .split('\n')
    .map((text) => {
      const line = {
        start: offset,
        end: offset + text.length,
        text: dialect === 'front-matter' ? asBullet(text) : text,
      };
      offset = line.end + 1;
      return line;
    });
  const fields = readFields(lines, (key) => isEntryField(key) || KEYS.has(key));
  for (const field of fields) {
    field.key = standardKey(field.key);
    if (dialect === 'front-matter') field.value = unquoted(field.value);
  }
  return fields;
});

function asBullet(text: string): string {
  return text.replace(/^([A-Za-z][\w-]*):(?:[ \t]+[|>][-+]?[ \t]*$)?/, '- **$1**:');
}

function unquoted(value: string): string {
  if (/^'.*'$/.test(value)) return value.slice(1, -1).replaceAll("''", "'");
  return /^"(?:[^"\\]|\\.)*"$/.test(value)
    ? value.slice(1, -1).replace(/\\(.)/g, (_, next: string) => (next === 'n' ? ' ' : next))
    : value;
}

/** What follows the date in a heading. */
export function titleOf({ file, start, dialect }: Written): string {
  return dialect === 'heading'
    ? (/^#+ .{0,60}?\d{4}.*?(?: [—–-]{1,2}|:) +(.*)/.exec(file.slice(file.lineAround(start)))?.[1]?.trim() ?? '')
    : '';
}

/** "none", whatever remark follows, and its kin. */
export function isEmpty(value: string): boolean {
  return (
    /^(?:none\b|$)/.test(value) ||
    /^\W*(?:(?:none|n\/a|unknown|no surprises?|nothing)\W*|nothing (?:unexpected|surprising|notable|of note)\b.*)?$/i.test(
      value,
    )
  );
}
