import type { Files } from '../../../core/check.ts';
import { compareText } from '../../../core/collections.ts';
import { nameOf } from '../../../core/paths.ts';
import { type Operation, PROJECT } from '../../../core/plan/plan.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { listFolder, locate } from '../../../core/snapshot/locate.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { entriesIn, type Written } from '../format/entries.ts';
import { entryText, type NewEntry, slugOf } from '../format/write.ts';
import { entriesOfFragment, type Log, logOf } from './log.ts';
import { editLog } from './moves.ts';
import { FRAGMENTS, LOG_FILE } from './places.ts';

/** The operations that write an entry in the log's own layout and dialect. The first holds the entry itself. */
export async function additionOf(context: Files, entry: NewEntry): Promise<Operation[]> {
  const log = await logOf(context);
  const { file, fragments, active } = log;
  const lastFragment = fragments.at(-1);
  // Once every fragment is archived, only their folder tells the layout.
  if (lastFragment || (active.length === 0 && locate(context.snapshot, FRAGMENTS))) {
    const text = entryText(entry, lastFragment && entriesOfFragment(lastFragment).at(-1));
    const path = freeName(context, `${entry.date}-${slugOf(redact(entry.task))}`);
    const content = Buffer.from(`${text}\n`.replaceAll('\n', lastFragment?.lineEnd === '\r\n' ? '\r\n' : '\n'));
    return [
      { op: 'create', root: PROJECT, path, content },
      ...(file ? [intoAggregate(log, file, nameOf(path), text)] : []),
    ];
  }
  if (!file)
    return [
      {
        op: 'create',
        root: PROJECT,
        path: LOG_FILE,
        content: Buffer.from(`# Reflection Log\n\n---\n\n${entryText(entry, undefined)}\n`),
      },
    ];
  const last = entriesIn(file).at(-1);
  return [atEnd(file, last, entryText(entry, last))];
}

function freeName({ snapshot }: Files, stem: string): string {
  const taken = new Set(listFolder(snapshot, FRAGMENTS).map((path) => nameOf(path).toLowerCase()));
  let name = `${stem}.md`;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}.md`;
  return `${FRAGMENTS}/${name}`;
}

/** The aggregate is edited and never rebuilt, since it may hold text that no fragment has. */
function intoAggregate({ active }: Log, file: TextFile, name: string, text: string): Operation {
  const isLater = (copy: Written): boolean => copy.file !== file && compareText(nameOf(copy.file.path), name) > 0;
  const next = active
    .filter(({ copies }) => copies.some(isLater))
    .flatMap(({ copies }) => copies.filter((copy) => copy.file === file))[0];
  if (!next?.hasSeparator || next.previousEnd === 0) return atEnd(file, entriesIn(file).at(-1), text);
  return editLog(file, { start: next.previousEnd, end: next.previousEnd }, `\n\n---\n\n${text}`);
}

function atEnd(file: TextFile, last: Written | undefined, text: string): Operation {
  const entries = entriesIn(file);
  const usesSeparators = last?.dialect !== 'heading' || (entries.length > 1 && last.hasSeparator);
  const separator = usesSeparators && !text.startsWith('---') ? '---\n\n' : '';
  const rest = file.text.slice(last?.end ?? file.text.length);
  // A sample entry at the end of the log stays there, after the new one.
  if (last && /[^\s-]/.test(rest)) return editLog(file, { start: last.end, end: last.end }, `\n\n${separator}${text}`);
  const gap = file.text === '' || file.text.endsWith('\n\n') ? '' : '\n';
  return file.append(
    `${gap}${/(?:^|\n)-{3,}\s*$/.test(last ? rest : file.text.slice(-200)) ? '' : separator}${text}\n`,
  );
}
