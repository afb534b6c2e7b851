import type { Files } from '../../../core/check.ts';
import type { Fix } from '../../../core/finding.ts';
import { memo, memoByName } from '../../../core/memo.ts';
import type { Premise } from '../../../core/plan/plan.ts';
import { type Operation, PROJECT } from '../../../core/plan/plan.ts';
import { isIgnored } from '../../../core/snapshot/ignore-rules.ts';
import type { Span, TextFile } from '../../../core/text/text-file.ts';
import { today } from '../../../formats/dates.ts';
import { cutOf, entriesIn, type Written } from '../format/entries.ts';
import { archivedText, archiveHeader } from '../format/write.ts';
import { archiveOf, entriesOfFragment, logOf, promotedLine, type Reflection } from './log.ts';
import { ARCHIVE } from './places.ts';
import { isPrivate, isUnshared, sourceOf } from './privacy.ts';

/** Why an entry left, as its Archived line says. */
export const BY_PROMOTION = 'auto, Path 1';
export const BY_CURATOR = 'curator-confirmed, Path 2';

const followersIn = memo((file: TextFile) => new Map(entriesIn(file).map((entry, at, all) => [entry, all[at + 1]])));

/** Agents append to the log while we work, and their lines must survive. */
export function editLog(file: TextFile, span: Span, text: string): Operation {
  const operation = file.replace(span, text);
  return operation.op === 'edit' ? { ...operation, mayHaveGrown: true } : operation;
}

export async function removalOfCopy(context: Files, copy: Written): Promise<Operation> {
  const { file } = copy;
  const isWholeFile = file !== (await logOf(context)).file && entriesOfFragment(file).length === 1;
  return isWholeFile
    ? { op: 'remove', root: PROJECT, path: file.path }
    : editLog(file, cutOf(copy, followersIn(file).get(copy)), '');
}

const archivedByKey = memo(
  async (context: Files) => new Map((await archiveOf(context)).entries.map((entry) => [entry.key, entry])),
);

/**
 * Moves an entry to the archive of its year. Such fixes fit into one plan in any number. Undefined for an entry without
 * a date, and while a file that might hold it cannot be read.
 */
export async function archivalOf(
  context: Files & { now: Date },
  entry: Reflection,
  reason: string,
  safety: Fix['safety'],
  premises: Premise[] = [],
): Promise<Fix | undefined> {
  const [log, archive] = await Promise.all([logOf(context), archiveOf(context)]);
  if (!entry.date || log.problems.length + archive.problems.length > 0) return undefined;
  const removals = await Promise.all(entry.copies.map((copy) => removalOfCopy(context, copy)));
  const known = (await archivedByKey(context)).get(entry.key);
  const promoted = promotedLine(entry.main)?.value;
  // An interrupted run of another tool leaves an entry in both places.
  if (known && (promoted === undefined || known.copies.some((copy) => promotedLine(copy)?.value === promoted))) {
    return { safety, operations: removals, premises: [...premises, { path: known.main.file.path, state: 'content' }] };
  }
  const { path, opening, encode } = await archiveFor(context)(await stemFor(context, entry, entry.date.slice(0, 4)));
  const append: Operation = {
    op: 'append',
    root: PROJECT,
    path,
    content: encode(archivedText(withDate(entry), today(context.now), reason)),
    from: [sourceOf(context, entry)],
  };
  return { safety, operations: [...opening, append, ...removals], premises: [...premises, { path, state: 'content' }] };
}

/** A date that only the fragment's name gave would be lost with the name. */
function withDate({ main, date }: Reflection): string {
  const text = main.file.slice(main);
  return main.date ? text : `- **Date**: ${date}\n${text}`;
}

/** An entry that git ignores gets an archive of its own, unless git ignores the year's archive too. */
async function stemFor(context: Files, entry: Reflection, year: string): Promise<string> {
  if (!isPrivate(context, entry)) return year;
  const file = (await archiveOf(context)).files.find(({ path }) => path.endsWith(`/${year}.md`));
  const isHidden = file
    ? isUnshared(context, file.path)
    : await isIgnored(context.snapshot, `${ARCHIVE}/${year}.md`, false);
  return isHidden ? year : `${year}.private`;
}

/** How entries are added to one year's archive. Every fix has the very same opening, which a plan then keeps once. */
const archiveFor = memo((context: Files) =>
  memoByName(async (stem): Promise<{ path: string; opening: Operation[]; encode(text: string): Uint8Array }> => {
    const [log, { files }] = await Promise.all([logOf(context), archiveOf(context)]);
    const file = files.find(({ path }) => path.endsWith(`/${stem}.md`));
    if (file) {
      // Right under a line of text, `---` would make that line a heading.
      const opening = file.text === '' || file.text.endsWith('\n\n') ? [] : [file.append('\n')];
      return { path: file.path, opening, encode: (text) => file.encode(text) };
    }
    const isCrlf = (log.file ?? log.fragments[0])?.lineEnd === '\r\n';
    const encode = (text: string): Buffer => Buffer.from(isCrlf ? text.replaceAll('\n', '\r\n') : text);
    const path = `${ARCHIVE}/${stem}.md`;
    return {
      path,
      opening: [{ op: 'create', root: PROJECT, path, content: encode(archiveHeader(stem.slice(0, 4))) }],
      encode,
    };
  }),
);
