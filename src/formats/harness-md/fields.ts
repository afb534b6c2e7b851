import type { Span } from '../../core/text/text-file.ts';

/** A `- **Name**: value` bullet with its wrapped lines. */
export interface Field extends Span {
  /** As written. */
  name: string;
  /** In lower case. */
  key: string;
  /** On one line. */
  value: string;
}

const BOLD_LABEL = /^([-*+]\s+)?(\*\*|__)([^*\n]{1,80}?)(?:\2\s*[:：]|[:：]\s*\2)/;
const ANY_LABEL = /^((?:[-*+]|\d{1,3}[.)])\s+)?([*_`]{0,3})([a-z][a-z -]{0,29}?)(?:\2 ?[:：]|[:：]\2)/i;

export interface Label {
  /** All before the value. */
  head: string;
  name: string;
  key: string;
  isBullet: boolean;
}

/** Any name in bold is a label. One that is plain, numbered or marked otherwise could be prose, so it must be known. */
export function labelOf(text: string, isKnown?: (key: string) => boolean): Label | undefined {
  const bold = BOLD_LABEL.exec(text);
  const [head, bullet, , written] = bold ?? (isKnown && ANY_LABEL.exec(text)) ?? [];
  if (head === undefined || written === undefined) return undefined;
  const name = written.trim();
  const key = name.toLowerCase().replace(/\s+/g, ' ');
  return bold || isKnown?.(key) ? { head, name, key, isBullet: bullet !== undefined } : undefined;
}

/** A value goes on over indented lines, also after a blank one. One with no bullet goes on to the next field or heading. */
export function readFields(lines: readonly (Span & { text: string })[], isKnown?: (key: string) => boolean): Field[] {
  const fields: Field[] = [];
  let open: { field: Field; isBullet: boolean; isPlain: boolean } | undefined;
  let isAfterBlank = false;
  for (const { start, end, text } of lines) {
    // In the midst of a field with a bold label, "task: …" is a line that was wrapped there.
    const isWrapped = open && !open.isPlain && !isAfterBlank && /^[a-z]/.test(text);
    const label = isWrapped ? undefined : labelOf(text, isKnown);
    const words = text.trim();
    if (label) {
      const { head, name, key, isBullet } = label;
      const field = { start, end, name, key, value: text.slice(head.length).trim() };
      open = { field, isBullet, isPlain: !/\*\*|__/.test(head) };
      fields.push(field);
    } else if (open && words !== '') {
      const isOwnBlock =
        /^(?:#{1,6} |---|<!--)/.test(text) ||
        (open.isBullet && /^\S/.test(text) && (isAfterBlank || /^[-*+|>] /.test(text)));
      if (isOwnBlock) open = undefined;
      else Object.assign(open.field, { end, value: open.field.value ? `${open.field.value} ${words}` : words });
    }
    isAfterBlank = words === '';
  }
  return fields;
}

/** The first field that has one of these keys. */
export function fieldIn(fields: readonly Field[], ...keys: string[]): Field | undefined {
  return fields.find(({ key }) => keys.includes(key));
}

export function valueIn(fields: readonly Field[], ...keys: string[]): string {
  return fieldIn(fields, ...keys)?.value ?? '';
}
