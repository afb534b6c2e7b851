import { memo } from '../../core/memo.ts';
import type { Span, TextFile } from '../../core/text/text-file.ts';
import { type Block, type Markdown, partOf } from '../../formats/markdown/markdown.ts';
import { commandsIn, type SimpleCommand } from '../../formats/shell.ts';

const SHELLS = /^(?:(?:ba|z|k|fi)?sh|shell(?:-?session|script)?|console|terminal|powershell|pwsh|ps1|cmd|bat(?:ch)?)$/;
/** A prompt, a list marker, a label or a YAML key in front of a command. */
const PREAMBLE = /^\s*(?:>\s+)*(?:[$%❯!]\s+|PS[^>]*>\s+|(?:[-*]|\d+\.)\s+)?(?:[A-Za-z][\w -]{0,30}:\s+)?/;
const LONGEST_LINE = 4000;

/** Where the `cd` commands so far lead. Empty without one; undefined when they lead to somewhere unknown. */
interface Whereabouts {
  folder: string | undefined;
  /** By the last `cd` alone: the lines of a block are as often a menu as a script. */
  lastFolder: string | undefined;
  /** The last `cd` is to a temporary folder. */
  isOutside: boolean;
}

export interface PlacedCommand extends SimpleCommand, Whereabouts {
  /** That `cd` is on the command's own line. */
  folderIsCertain: boolean;
}

/** One line with its continuations. It is parsed when someone asks. */
export interface CommandLine extends Span {
  text: string;
  commands(): PlacedCommand[];
}

export function isShellBlock(block: Block): boolean {
  return SHELLS.test(block.language);
}

const linesBySpan = memo((_: Markdown) => new Map<number, CommandLine[]>());

/** The lines of a code block, of inline code or of front matter, without here-documents. */
export function commandLinesOf(markdown: Markdown, span: Span): CommandLine[] {
  const known = linesBySpan(markdown);
  const lines = known.get(span.start) ?? splitLines(markdown.file, span);
  known.set(span.start, lines);
  return lines;
}

/** Of lines in their order, the one that holds an offset. */
export function lineAt(lines: CommandLine[], offset: number): CommandLine | undefined {
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lines[middle]?.end ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return lines.slice(low, low + 1).find(({ start }) => start <= offset);
}

/** Line by line, because one stray quote in an explanation would otherwise swallow the rest of the block. */
function splitLines(file: TextFile, span: Span): CommandLine[] {
  const lines: CommandLine[] = [];
  let here: Whereabouts = { folder: '', lastFolder: '', isOutside: false };
  let hereDocEnd: string | undefined;
  let end = span.start - 1;
  for (const text of file.slice(span).replaceAll('\\\n', '  ').split('\n')) {
    const start = end + 1;
    end = start + text.length;
    if (hereDocEnd !== undefined) {
      if (text.trim() === hereDocEnd) hereDocEnd = undefined;
      continue;
    }
    if (text.includes('<<')) hereDocEnd = /(?<!<)<<-?\s*["']?(\w+)/.exec(text)?.[1];
    if (text === '' || text.length > LONGEST_LINE) continue;
    const from = here;
    const name = `commands ${span.start} ${start} ${end}`;
    const parsed = (): ReturnType<typeof place> => partOf(file, name, () => place(text, start, from));
    if (/\b(?:cd|pushd)\b/.test(text) && !/^\s*\(/.test(text)) here = parsed().after;
    lines.push({ start, end, text, commands: () => parsed().commands });
  }
  return lines;
}

function place(line: string, offset: number, from: Whereabouts): { commands: PlacedCommand[]; after: Whereabouts } {
  let { folder, lastFolder, isOutside } = from;
  let folderIsCertain = false;
  const commands = commandsIn(asShell(line), offset).map(({ words, outputs, guarded }) => {
    const placed = { words, outputs, guarded, folder, lastFolder, isOutside, folderIsCertain };
    const [program, target] = words;
    if (program?.value !== 'cd' && program?.value !== 'pushd') return placed;
    lastFolder = target && !/^[~/-]|[${}*]/.test(target.value) ? target.value : undefined;
    folder = folder === undefined || lastFolder === undefined ? undefined : `${folder || '.'}/${lastFolder}`;
    isOutside = /^\/tmp\b|mktemp|^\$\{?TMP/.test(target?.value ?? '');
    folderIsCertain = true;
    return placed;
  });
  return { commands, after: { folder, lastFolder, isOutside } };
}

/** Blanks what is no shell syntax, and keeps every offset. */
function asShell(line: string): string {
  return line
    .replace(PREAMBLE, (preamble) => ' '.repeat(preamble.length))
    .replace(/^(\s*)(["'])([^"' ]* [^"']*)\2,?\s*$/, '$1 $3')
    .replace(/<(\w[\w .|/:-]*)>/g, (_, name: string) => `{${name.replace(/\W/g, '_')}}`);
}
