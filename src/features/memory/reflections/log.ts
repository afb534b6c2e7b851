import type { Files, Problem } from '../../../core/check.ts';
import { sha256 } from '../../../core/digest.ts';
import { memo } from '../../../core/memo.ts';
import { nameOf } from '../../../core/paths.ts';
import { listFolder } from '../../../core/snapshot/locate.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { Reader } from '../../../documents/reader.ts';
import { leadingDay } from '../../../formats/dates.ts';
import { type Field, fieldIn } from '../../../formats/harness-md/fields.ts';
import { entriesIn, type Written } from '../format/entries.ts';
import { fieldsOf, isEmpty, titleOf } from '../format/entry-fields.ts';
import { ARCHIVE, FRAGMENTS, LOG_FILE } from './places.ts';

/** One reflection, however often it is written down. */
export interface Reflection {
  /** Its text without the lines that promotion and archival add. */
  key: string;
  /** Its own, or else the one in its fragment's name. */
  date: string | undefined;
  /** The copy to show: one with a Promoted line if there is one, and a fragment before the aggregate. */
  main: Written;
  copies: Written[];
  isArchived: boolean;
}

export interface Log {
  /** The monolith, or the aggregate of the fragments. */
  file: TextFile | undefined;
  fragments: TextFile[];
  /** In the order in which they are written. */
  active: Reflection[];
  problems: Problem[];
}

const ADDED_LINE =
  /\n(?:[-*+][^\S\n]+\*\*(?:promoted|archived)(?:\*\*[^\S\n]*:|:[^\S\n]*\*\*)|promoted:).*(?:\n[^\S\n]+\S.*)*/gi;

/** The union of the fragments and the log. Text that is only in the aggregate is somebody's work too. */
export const logOf = memo(async (context: Files): Promise<Log> => {
  const reader = new Reader(context);
  const [file, fragments] = await Promise.all([reader.text(LOG_FILE), markdownIn(context, reader, FRAGMENTS)]);
  const active = gather([...fragments.flatMap(entriesOfFragment), ...(file ? entriesIn(file) : [])], false);
  return {
    file,
    fragments: fragments.filter((one) => entriesOfFragment(one).length > 0),
    active,
    problems: reader.problems,
  };
});

export const archiveOf = memo(
  async (context: Files): Promise<{ files: TextFile[]; entries: Reflection[]; problems: Problem[] }> => {
    const reader = new Reader(context);
    const files = await markdownIn(context, reader, ARCHIVE);
    return { files, entries: gather(files.flatMap(entriesIn), true), problems: reader.problems };
  },
);

/** Active and archived, each once. */
export const everyEntry = memo(async (context: Files): Promise<Reflection[]> => {
  const [{ active }, { entries }] = await Promise.all([logOf(context), archiveOf(context)]);
  const keys = new Set(active.map(({ key }) => key));
  return [...entries.filter(({ key }) => !keys.has(key)), ...active];
});

async function markdownIn({ snapshot }: Files, reader: Reader, folder: string): Promise<TextFile[]> {
  const paths = listFolder(snapshot, folder).filter(
    (path) => /\.md$/i.test(path) && !/^readme\.md$/i.test(nameOf(path)),
  );
  return (await Promise.all(paths.map((path) => reader.text(path)))).filter((file) => file !== undefined);
}

/** A fragment is an entry whatever it holds. */
export const entriesOfFragment = memo((file: TextFile): Written[] => {
  const found = entriesIn(file);
  const start = /^(?:\s*-{3,}[ \t]*\n)?\s*/.exec(file.text)?.[0].length ?? 0;
  const end = file.text.trimEnd().length;
  const [only] = found;
  if (
    found.length > 1 ||
    start >= end ||
    (!only && !leadingDay(nameOf(file.path)) && !/\*\*(?:surprise|promoted)/i.test(file.text))
  )
    return found;
  // A title or a comment in its file is part of it.
  return [
    {
      file,
      dialect: 'standard',
      date: undefined,
      previousEnd: 0,
      hasSeparator: false,
      ...only,
      start: Math.min(start, only?.start ?? start),
      end,
    },
  ];
});

function gather(written: Written[], isArchived: boolean): Reflection[] {
  const entries: Reflection[] = [];
  const byKey = new Map<string, Reflection[]>();
  // Nearly every entry of the aggregate is a fragment's, to the letter.
  const byText = new Map<string, Reflection>();
  for (const copy of written) {
    const text = copy.file.slice(copy);
    const twin = byText.get(text);
    if (twin) {
      twin.copies.push(copy);
      continue;
    }
    const key = text
      .replace(ADDED_LINE, '')
      .replace(/(?<![ \t])[ \t]+\n\s*|\n\s+/g, '\n')
      .trim();

    // In the aggregate, a separator passes for the end of front matter that its fragment left open.
    const likeness = key.replace(/\n-{3,}$/, '');
    const same = byKey.get(likeness) ?? [];
    const promoted = same.length > 0 ? promotedLine(copy)?.value : undefined;
    // Two copies that were promoted differently are two entries, so that neither line is lost.
    const known = same.find(
      ({ main }) => promoted === undefined || (promotedLine(main)?.value ?? promoted) === promoted,
    );
    if (known) {
      known.copies.push(copy);
      if (promoted !== undefined && !promotedLine(known.main)) known.main = copy;
      continue;
    }
    const entry = {
      key,
      date: copy.date ?? leadingDay(nameOf(copy.file.path)),
      main: copy,
      copies: [copy],
      isArchived,
    };
    byKey.set(likeness, [...same, entry]);
    byText.set(text, entry);
    entries.push(entry);
  }
  return entries;
}

export function promotedLine(written: Written): Field | undefined {
  return /promoted/i.test(written.file.slice(written)) ? fieldIn(fieldsOf(written), 'promoted') : undefined;
}

/** Entries have no id of their own. This one survives promotion and archival. */
export function idOf({ key }: Reflection): string {
  return sha256(key).slice(0, 8);
}

/** The named fields that say something, joined. */
export function said({ main }: Reflection, ...keys: string[]): string {
  return fieldsOf(main)
    .filter(({ key, value }) => keys.includes(key) && !isEmpty(value))
    .map(({ value }) => value)
    .join('\n\n');
}

export function taskOf(entry: Reflection): string {
  return titleOf(entry.main) || said(entry, 'task');
}

/** What the entry teaches, without its circumstances. */
export function lessonOf(entry: Reflection): string {
  return said(entry, 'surprise', 'proposal', 'improvement', 'constraint', 'decision');
}

/** Such as "the entry of 2026-03-02". */
export function nameOfEntry({ date }: Reflection): string {
  return date ? `the entry of ${date}` : 'the undated entry';
}
