import { memo } from '../../../core/memo.ts';
import type { Span, TextFile } from '../../../core/text/text-file.ts';
import { ifDate, leadingDay } from '../../../formats/dates.ts';
import { labelOf } from '../../../formats/harness-md/fields.ts';

type Dialect = 'standard' | 'heading' | 'front-matter';

/** An entry where it stands. Its span runs from its first line to its last one that is not blank. */
export interface Written extends Span {
  file: TextFile;
  dialect: Dialect;
  /** Undefined when it has none that can be read. */
  date: string | undefined;
  /** The end of whatever text comes before it and its separators. */
  previousEnd: number;
  hasSeparator: boolean;
}

interface Line extends Span {
  text: string;
}

const SEPARATOR = /^-{3,}[ \t]*$/;
const DATE_FIELD = /^[-*+]\s+\*\*date(?:\*\*\s*:|:\s*\*\*)(.*)/i;
const OWN_FIELD = /^[-*+]\s+\*\*(?:agent|task|surprise|proposal|promoted)(?:\*\*\s*:|:\s*\*\*)/i;
const FENCE = /^(?:`{3,}(?!.*`)|~{3,})/;
const SPECIMEN = /YYYY|^\W*date\W*$|^\s*[<{]/i;
const MOST_FENCED_LINES = 500;

export function isEntryField(key: string): boolean {
  return /^(?:date|agent|task|surprise|proposal|improvement|signal|constraint|promoted)$/.test(key);
}

export const entriesIn = memo((file: TextFile): Written[] => new Scanner(file).scan());

class Scanner {
  private readonly file: TextFile;
  private readonly lines: Line[] = [];
  private readonly entries: Written[] = [];
  private open: (Written & { hasDateField: boolean; isInFrontMatter: boolean }) | undefined;
  /** Headings at an entry's end are not its own: they introduce what follows. */
  private lastTextEnd = 0;
  private hasSeparator = false;

  constructor(file: TextFile) {
    this.file = file;
    let start = 0;
    for (const text of file.text.split('\n')) {
      this.lines.push({ start, end: start + text.length, text });
      start += text.length + 1;
    }
  }

  scan(): Written[] {
    for (let at = 0; at < this.lines.length; at++) at = this.read(at);
    return this.entries;
  }

  /** Returns the last line that it has dealt with. */
  private read(at: number): number {
    const line = this.lines[at];
    if (!line || line.text.trim() === '') return at;
    const { text } = line;
    // Most lines are a field of an entry that is under way, or go on with one.
    if (this.open && (text[0] === ' ' || (text.startsWith('- **') && !/^....d/i.test(text)))) return this.keep(at);
    if (SEPARATOR.test(text)) return this.readSeparator(at, line);
    if (text.startsWith('<!--')) {
      this.open = undefined;
      return this.keep(this.endOfComment(at));
    }
    if (/^={3,}\s*$/.test(this.lines[at + 1]?.text ?? '') && !this.hasFieldAfter(at)) this.open = undefined;
    const headed = text[0] === '#' ? headingDate(text) : undefined;
    const dated = DATE_FIELD.exec(text)?.[1] ?? this.looseDate(at);
    if (headed) this.begin(line, 'heading', leadingDay(headed));
    else if (dated !== undefined) this.readDateField(line, dated);
    else if (
      !this.open &&
      (this.hasSeparator || this.lastTextEnd === 0) &&
      (OWN_FIELD.test(text) || this.leadsFields(at) || this.leadsUnknownFields(at))
    )
      this.begin(line, 'standard', undefined);
    else if (text[0] === '#' && /^#{1,6} /.test(text) && !this.open?.isInFrontMatter) {
      if (SPECIMEN.test(text) || this.endsEntry(text, at)) this.open = undefined;
      this.lastTextEnd = line.end;
      this.hasSeparator = false;
      return at;
    }
    return this.keep(FENCE.test(text) ? this.endOfFence(at) : at);
  }

  /** A date whose label lacks the bullet or the bold. Within an entry of another form, it is that entry's text. */
  private looseDate(at: number): string | undefined {
    const text = this.lines[at]?.text ?? '';
    const label = labelOf(text, isEntryField);
    if (label?.key !== 'date') return undefined;
    const { open } = this;
    const isNext =
      this.leadsFields(at) && !(open && DATE_FIELD.test(this.file.slice(this.file.lineAround(open.start))));
    const belongs = open ? open.dialect === 'standard' && (!open.hasDateField || isNext) : isNext;
    return belongs ? text.slice(label.head.length) : undefined;
  }

  /** A single label could be prose. It starts an entry only if one of an entry's usual fields follows it. */
  private leadsFields(at: number): boolean {
    if (!labelOf(this.lines[at]?.text ?? '', () => true)) return false;
    return isEntryField(labelOf(this.textAfter(at), isEntryField)?.key ?? '');
  }

  /** Translated labels keep an entry's shape: after a separator, two bullets with labels, of which the first has a date. */
  private leadsUnknownFields(at: number): boolean {
    const text = this.lines[at]?.text ?? '';
    const label = this.hasSeparator ? labelOf(text) : undefined;
    if (!label?.isBullet || ifDate(text.slice(label.head.length)) === undefined) return false;
    return labelOf(this.textAfter(at))?.isBullet === true;
  }

  private textAfter(at: number): string {
    let next = at + 1;
    while (this.lines[next]?.text.trim() === '') next++;
    return this.lines[next]?.text ?? '';
  }

  /** Under a heading of the entry's own rank, another section begins. So it does under a main heading after its last field. */
  private endsEntry(heading: string, at: number): boolean {
    const { open } = this;
    if (open?.dialect === 'standard') return /^##? /.test(heading) && !this.hasFieldAfter(at);
    return (
      open?.dialect === 'heading' &&
      heading.indexOf(' ') <= this.file.text.slice(open.start, open.start + 7).search(/\s/)
    );
  }

  private hasFieldAfter(at: number): boolean {
    for (let next = at + 1; next < this.lines.length; next++) {
      const text = this.lines[next]?.text ?? '';
      if (SEPARATOR.test(text) || startsEntry(text)) return false;
      if (OWN_FIELD.test(text)) return true;
    }
    return false;
  }

  private readDateField(line: Line, value: string): void {
    const { open } = this;
    const date = leadingDay(value);
    const isOwn =
      open &&
      !open.hasDateField &&
      (open.date === undefined || (open.dialect === 'heading' && !this.file.slice(open).includes('\n')));
    if (!date && SPECIMEN.test(value)) {
      if (isOwn && open.date === undefined) this.entries.pop();
      this.open = undefined;
      return;
    }
    if (isOwn) open.date ??= date;
    else this.begin(line, 'standard', date);
    if (this.open) this.open.hasDateField = true;
  }

  private readSeparator(at: number, line: Line): number {
    const date = this.frontMatterDate(at);
    if (date) {
      this.begin(line, 'front-matter', leadingDay(date));
      return this.keep(at);
    }
    // Front matter that was left open ends where the next entry's separator stands.
    const isSeparator = this.lines[at - 1]?.text.trim() === '' && startsEntry(this.textAfter(at));
    if (this.open?.isInFrontMatter && !isSeparator) {
      this.open.isInFrontMatter = false;
      return this.keep(at);
    }
    this.open = undefined;
    this.hasSeparator = true;
    return at;
  }

  private frontMatterDate(at: number): string | undefined {
    for (let next = at + 1; /^(?:[a-z][\w-]*:|[ \t]+\S)/i.test(this.lines[next]?.text ?? ''); next++) {
      const value = /^date:(.*)/i.exec(this.lines[next]?.text ?? '')?.[1];
      if (value !== undefined) return ifDate(value);
    }
    return undefined;
  }

  private begin({ start, end }: Line, dialect: Dialect, date: string | undefined): void {
    const { file, lastTextEnd: previousEnd, hasSeparator } = this;
    this.open = {
      file,
      start,
      end,
      dialect,
      date,
      previousEnd,
      hasSeparator,
      hasDateField: false,
      isInFrontMatter: dialect === 'front-matter',
    };
    this.entries.push(this.open);
  }

  /** The lines up to this one are text, of the open entry if there is one. */
  private keep(last: number): number {
    this.lastTextEnd = this.lines[last]?.end ?? this.lastTextEnd;
    this.hasSeparator = false;
    if (this.open) this.open.end = this.lastTextEnd;
    return last;
  }

  /** A comment that never closes ends before the next separator or entry. An entry may quote a `-->` of its own. */
  private endOfComment(first: number): number {
    let unclosedEnd: number | undefined;
    for (let at = first; at < this.lines.length; at++) {
      const text = this.lines[at]?.text ?? '';
      if (at > first && text.includes('<!--') && (unclosedEnd !== undefined || text.startsWith('<!--')))
        return this.lastTextBefore(unclosedEnd ?? at);
      if (unclosedEnd === undefined ? text.includes('-->') : text.trimEnd().endsWith('-->')) return at;
      if (at > first && (SEPARATOR.test(text) || startsEntry(text))) unclosedEnd ??= at;
    }
    return this.lastTextBefore(unclosedEnd ?? this.lines.length);
  }

  private lastTextBefore(line: number): number {
    let at = line - 1;
    while (at > 0 && this.lines[at]?.text.trim() === '') at--;
    return at;
  }

  /** A fence that is left open must not swallow the entries after it. */
  private endOfFence(first: number): number {
    const marks = FENCE.exec(this.lines[first]?.text ?? '')?.[0] ?? '';
    let hasText = false;
    for (let at = first + 1; at < Math.min(this.lines.length, first + MOST_FENCED_LINES); at++) {
      const text = this.lines[at]?.text ?? '';
      if (text.startsWith(marks)) return text.slice(marks.length).replace(/[`~\s]/g, '') === '' ? at : first;
      // A fence may quote an entry, and then starts with it.
      if (startsEntry(text) && hasText) return first;
      hasText ||= text.trim() !== '' && !SEPARATOR.test(text);
    }
    return first;
  }
}

/** A date that could be two days still begins an entry, which is then undated. */
function headingDate(text: string): string | undefined {
  return ifDate(/^#{2,3}[ \t]+(.*)/.exec(text)?.[1]);
}

function startsEntry(text: string): boolean {
  return (headingDate(text) ?? ifDate(DATE_FIELD.exec(text)?.[1])) !== undefined;
}

/** What to cut so that the entry goes and the rest keeps its shape. The cuts of any entries fit together. */
export function cutOf(entry: Written, next: Written | undefined): Span {
  const { start, end, previousEnd, hasSeparator } = entry;
  // Where only the first entry has a separator, that one ends the header.
  const keepsSeparator = hasSeparator && next !== undefined && !next.hasSeparator && next.dialect !== 'front-matter';
  return { start: keepsSeparator ? start : previousEnd, end };
}
