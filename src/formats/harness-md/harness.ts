import { memo } from '../../core/memo.ts';
import { slipFor } from '../../core/policy/spelling.ts';
import type { Span, TextFile } from '../../core/text/text-file.ts';
import { type Field, labelOf, readFields } from './fields.ts';
import type { Item } from './item.ts';
import { headingOf, type Line, linesOf } from './lines.ts';
import { tableItems } from './tables.ts';

/** The root's wins. */
export const HARNESS_FILES = ['HARNESS.md', '.claude/HARNESS.md'];

/** A `##` heading and all that stands under it. */
interface Section extends Span {
  /** In lower case, without a leading number or sign. */
  title: string;
  /** What its items are. */
  kind: Item['kind'] | undefined;
  lines: Line[];
}

export interface Harness {
  file: TextFile;
  sections: Section[];
  items: Item[];
  /** The offset of a comment that never closes. */
  unclosed: number | undefined;
}

const KNOWN_FIELD = /^(?:rule|enforcement|tool|scope|what it checks|frequency|auto-?fix|threshold)$/;
const OTHER_NAMES = ['cadence', 'autofix', 'auto fix'];

/** The field that decides how a rule runs, and that this key misspells. */
export function fieldMeantBy(key: string): string | undefined {
  const deciding = ['enforcement', 'frequency', 'auto-fix', 'threshold', 'tool'];
  return OTHER_NAMES.includes(key) ? undefined : slipFor(key, deciding);
}

function isKnownField(key: string): boolean {
  return KNOWN_FIELD.test(key) || OTHER_NAMES.includes(key) || fieldMeantBy(key) !== undefined;
}

export const readHarness = memo((file: TextFile): Harness => {
  const { lines, unclosed } = linesOf(file.text);
  const sections = splitAt(lines, (line) => line.kind === 'live' && (headingOf(line)?.level ?? 3) <= 2).flatMap(
    readSection,
  );
  const harness: Harness = { file, sections, items: [], unclosed };
  const rows: Item[] = [];
  for (const { kind, lines: body } of sections) {
    if (!kind) continue;
    const live = body.filter((line) => line.kind === 'live');
    harness.items.push(...splitAtHeadings(body).flatMap((part) => readItem(kind, part) ?? []));
    // Of two rows with one id, the one in the GC section counts.
    rows[kind === 'rule' ? 'unshift' : 'push'](
      ...tableItems(live).map((row) => ({ ...row, ...splitName(row.name, row.id) })),
    );
  }
  for (const row of rows) {
    const isSame = (item: Item): boolean =>
      item.isLive && item.kind === row.kind && (row.id ? item.id === row.id : item.name === row.name);
    if (!harness.items.some(isSame)) harness.items.push(row);
  }
  harness.items.sort((a, b) => a.start - b.start);
  return harness;
});

/** The lines of the sections with such a title, without their comments and code blocks. */
export function liveLinesOf({ sections }: Harness, title: RegExp): Line[] {
  return sections
    .flatMap((section) => (title.test(section.title) ? section.lines : []))
    .filter(({ kind }) => kind === 'live');
}

/** The fields of `## Read-side filtering`. */
export function readSettingsOf(harness: Harness): Field[] {
  return readFields(liveLinesOf(harness, /^read[- ]side filtering/), (key) => key.startsWith('bounded '));
}

export function splitAtHeadings(lines: Line[]): Line[][] {
  return splitAt(lines, (line) => headingOf(line) !== undefined);
}

function readSection([first, ...lines]: Line[]): Section[] {
  const title =
    first &&
    headingOf(first)
      ?.title.toLowerCase()
      .replace(/^[^a-z]+/, '');
  if (!first || title === undefined) return [];
  const kind = /^constraints\b/.test(title)
    ? 'constraint'
    : /^(?:garbage[ -]collection|gc rules)\b/.test(title)
      ? 'rule'
      : undefined;
  return [{ start: first.start, end: (lines.at(-1) ?? first).end, title, kind, lines }];
}

function splitAt(lines: Line[], startsPart: (line: Line) => boolean): Line[][] {
  const parts: Line[][] = [];
  for (const line of lines) {
    if (startsPart(line)) parts.push([]);
    parts.at(-1)?.push(line);
  }
  return parts;
}

/** A heading with no known field under it is a note or the title of a group. */
function readItem(kind: Item['kind'], [first, ...rest]: Line[]): Item | undefined {
  const heading = first && headingOf(first);
  if (!first || !heading || heading.level < 3) return undefined;
  const body = outdented(rest.filter((line) => line.kind === first.kind));
  const fields = readFields(body, isKnownField);
  if (!fields.some(({ key }) => isKnownField(key))) return undefined;
  const prose = body.filter(({ start }) => start < (fields[0]?.start ?? 0)).map(({ text }) => text.trim());
  const text =
    fields.find(({ key }) => key === 'rule' || key === 'what it checks')?.value ?? prose.filter(Boolean).join(' ');
  return {
    start: first.start,
    end: first.end,
    kind,
    ...splitName(heading.title, undefined),
    text,
    fields,
    isLive: first.kind === 'live',
  };
}

/** A list may be indented as a whole. */
function outdented(lines: Line[]): Line[] {
  const [, indent] = /^( {0,3})/.exec(lines.find(({ text }) => /^\s*(?:[-*+]|\d+[.)]) /.test(text))?.text ?? '') ?? [];
  const isNested = !indent || lines.some(({ text }) => labelOf(text));
  return isNested ? lines : lines.map((line) => ({ ...line, text: line.text.replace(new RegExp(`^${indent}`), '') }));
}

function splitName(title: string, known: string | undefined): Pick<Item, 'id' | 'name'> {
  const [, id, name] = /^([A-Z]{1,4}-?\d+[a-z]?)(?:(?::|\.| [—–-])\s*(.*))?$/.exec(title) ?? [];
  return { id: id ?? known, name: name ?? title };
}
