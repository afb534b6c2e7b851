import type { Subject } from '../../core/by-content/by-content.ts';
import type { CheckContext } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import type { Change, Past } from '../../core/history.ts';
import { lazy, memo, memoByName } from '../../core/memo.ts';
import { childOf, nameOf, parentOf } from '../../core/paths.ts';
import { decode } from '../../core/text/encoding.ts';
import { contentIdOf, type Span, type TextFile } from '../../core/text/text-file.ts';
import { type Document, isMarkdown } from '../../documents/document.ts';
import { type Block, type Markdown, parseMarkdown } from '../../formats/markdown/markdown.ts';
import { movedFrom } from '../../formats/markdown/moved.ts';
import { findTurnIn, type Test } from './search.ts';
import { before } from './world.ts';

/**
 * What a document already held when a change took something away. If it held the very `line`, however wrapped, that was written
 * while the thing existed and nobody has looked at it since: the strongest sign of decay that there is.
 */
export type Held = (typeof HELD)[number];
const HELD = ['line', 'reference', 'nothing'] as const;

export interface Version {
  path: string;
  text: string;
  lines(): Set<string>;
  /** Remembers its answers, since a long line with many names would be compared again for each. */
  hasLine(squeezed: string): boolean;
  flow(): Flow;
}

/** The words of a text without its layout, and the offsets in them at which a line or a sentence starts or ends. */
interface Flow {
  words: string;
  breaks: Set<number>;
}

/** Where more files of one name went at once, the name does not tell which was which. */
const MOST_ORIGINS = 8;
/** Links and inline code. */
const NAMES = /\[[^[\]]*\]\([^()]*\)|`[^`]*`/g;
/** A longer line may hold thousands of names, and would be read again for each. */
const LONGEST_LINE = 5000;

export async function heldBefore(
  past: Past,
  change: Change,
  document: Document,
  span: Span & { block: Block },
): Promise<Held> {
  // A judged change may have moved the line here from any other page.
  if (change.isJudged) return readHeld(past, change, document, span);
  const { file } = document.markdown;
  const versions = formerNames(past)(document).map(change.versionBefore);
  const subject: Subject = ['held', contentIdOf(file), span.start, span.end, span.block.start, ...versions];
  return (
    HELD[await change.recall(subject, async () => HELD.indexOf(await readHeld(past, change, document, span)))] ??
    'nothing'
  );
}

async function readHeld(past: Past, change: Change, document: Document, span: Span & { block: Block }): Promise<Held> {
  const { file } = document.markdown;
  // A link that `trim` has moved to a page has gained a way up, and nobody has read it for that.
  const isMoved = movedFrom(file).length > 0;
  const reference = isMoved ? file.slice(span).replace(/^(?:\.\.\/)+/, '') : file.slice(span);
  const versions = await versionsBefore(past, change, document, reference);
  const line = squeezedLine(file)(file.position(span.start).line);
  const spellings = [line, ...(isMoved ? ['](', '](./'].map((way) => line.replace(/\]\((?:\.\.\/)+/g, way)) : [])];
  if (versions.some(({ hasLine }) => spellings.some((one) => hasLine(one)))) return 'line';
  const naming = versions.filter(({ text }) => holdsWord(text, reference));
  if (naming.length === 0) return 'nothing';
  if (naming.some(({ lines }) => hasLineButForOtherNames(lines(), line, squeeze(reference)))) return 'line';
  const { block } = span;
  const isRewrapped =
    block.kind === 'paragraph' && naming.some(({ flow }) => holdsWordsAround(flow(), file, block, span));
  return isRewrapped ? 'line' : 'reference';
}

/** To replace another name on a line, as `fix` does, is no sign that anyone looked at this one. */
function hasLineButForOtherNames(oldLines: Set<string>, line: string, name: string): boolean {
  const frameOf = (text: string): string => text.replace(NAMES, (one) => (one.includes(name) ? one : '`'));
  const frame = line.length <= LONGEST_LINE ? frameOf(line) : line;
  return frame !== line && [...oldLines].some((old) => old.includes(name) && frameOf(old) === frame);
}

/**
 * Whether an old text has the words of a span's line and of the lines next to it, however it was wrapped. Where the
 * paragraph starts or ends, so must an old line or sentence: otherwise words were cut off, which is an edit.
 */
function holdsWordsAround({ words, breaks }: Flow, file: TextFile, block: Block, span: Span): boolean {
  const line = file.lineAround(span.start);
  const start = line.start <= block.start ? block.start : file.lineAround(line.start - 1).start;
  const end = line.end >= block.end ? block.end : file.lineAround(line.end + 1).end;
  const wanted = wordsFrom(file)(start)(end);
  for (let at = words.indexOf(wanted); wanted !== '' && at !== -1; at = words.indexOf(wanted, at + 1)) {
    if ((start > block.start || breaks.has(at)) && (end < block.end || breaks.has(at + wanted.length))) return true;
  }
  return false;
}

function flowOf(text: string): Flow {
  const pieces = text.split(/[\r\n]+|(?<=\D[.!?]) |(?<=。)/).map((piece) => squeeze(piece.replace(/^[\s>]+/, '')));
  const breaks = new Set([0]);
  let offset = 0;
  for (const piece of pieces) {
    offset += piece.length;
    breaks.add(offset);
  }
  return { words: pieces.join(''), breaks };
}

const wordsFrom = memo((file: TextFile) =>
  memoByName((start: number) => memoByName((end: number) => flowOf(file.slice({ start, end })).words)),
);

/** The change that brought the words of a span into a document. Undefined when history does not reach back so far. */
export function writtenIn(past: Past, document: Document, span: Span): Promise<Change | undefined> {
  const words = document.markdown.file.slice(span);
  const lacks = async (read: Change['readBefore']): Promise<boolean> =>
    !(await versionsOf(past, document, read)).some(({ text }) => holdsWord(text, words));
  const test: Test = { before: ({ readBefore }) => lacks(readBefore), after: ({ readAfter }) => lacks(readAfter) };
  return findTurnIn(past, test, { subject: ['written', words], paths: formerNames(past)(document), thorough: false });
}

/** A document as it stood just before a change, under each name that it may have had. */
export async function formerPages(context: CheckContext, document: Document, change: Change): Promise<Markdown[]> {
  const names = formerNames(await context.history.past())(document);
  const pages = await Promise.all(names.map((name) => before(context, change, names).read(name, parseMarkdown)));
  return pages.filter((page) => page !== undefined);
}

function holdsWord(text: string, word: string): boolean {
  return !offsetsOf(text, word).next().done;
}

export function countOfWord(text: string, word: string): number {
  return [...offsetsOf(text, word)].length;
}

function* offsetsOf(text: string, word: string): Generator<number> {
  for (let at = word === '' ? -1 : text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
    if (!/[\w-]/.test(text.charAt(at - 1) + text.charAt(at + word.length))) yield at;
  }
}

/** The file has the words of a span more often than the old versions had. The last mentions on new lines are the extra ones. */
export function isSurplus(versions: Version[], file: TextFile, span: Span): boolean {
  const words = file.slice(span);
  const offsets = [...offsetsOf(file.text, words)];
  const surplus = offsets.length - versions.reduce((sum, { text }) => sum + countOfWord(text, words), 0);
  const isOnNewLine = (at: number): boolean =>
    !versions.some(({ lines }) => lines().has(squeezedLine(file)(file.position(at).line)));
  return surplus > 0 && offsets.filter(isOnNewLine).slice(-surplus).includes(span.start);
}

/** A formatter pads tables, renumbers lists, and changes emphasis and punctuation. None of it means that someone read the line. */
function squeeze(line: string): string {
  return line.replace(/^[\s>]*(?:[-*+]|\d+[.)])\s|[.,;:!]+(?=[\s*_|]|$)|[\s*。，；：！]+|\b_+|_+\b/g, '');
}

/** One line may hold thousands of references. */
const squeezedLine = memo((file: TextFile) => memoByName((line: number) => squeeze(file.slice(file.lineSpan(line)))));

/** A document as it stood before a change. A judged change may also have moved `words` here from any other page. */
export async function versionsBefore(
  past: Past,
  change: Change,
  document: Document,
  words: string,
): Promise<Version[]> {
  const own = await versionsOf(past, document, change.readBefore);
  if (!change.isJudged) return own;
  const others = await pagesThatLost(change)(words);
  return unique([...own, ...others]);
}

const pagesThatLost = memo((change: Change) => {
  const pages = lazy(() => {
    const paths = change.touched().filter((path) => isMarkdown(path) || /(?:^|\/)\.\w+rules$/.test(path));
    const sides = [change.readBefore, change.readAfter];
    return Promise.all(paths.map((path) => Promise.all(sides.map((read) => versionAt(path, read)))));
  });
  return memoByName(async (words) =>
    (await pages()).flatMap(([old, current]) =>
      old && countOfWord(old.text, words) > countOfWord(current?.text ?? '', words) ? old : [],
    ),
  );
});

async function versionsOf(past: Past, document: Document, read: Change['readBefore']): Promise<Version[]> {
  const versions = await Promise.all(formerNames(past)(document).map((path) => versionAt(path, read)));
  return versions.filter((version) => version !== undefined);
}

async function versionAt(path: string, read: Change['readBefore']): Promise<Version | undefined> {
  const bytes = await read(path);
  return bytes && versionIn(bytes)(path);
}

const versionIn = memo((bytes: Uint8Array) =>
  memoByName((path): Version => {
    const text = decode(bytes)?.text ?? '';
    const lines = lazy(() => new Set(text.split(/\r\n?|\n/).map(squeeze)));
    return { path, text, lines, hasLine: memoByName((line) => lines().has(line)), flow: lazy(() => flowOf(text)) };
  }),
);

/** Text moves between `CLAUDE.md` and `AGENTS.md`, and files move between folders. */
const formerNames = memo((past: Past) => memo((document: Document) => namesOf(past, document)));

function namesOf(past: Past, { names, path, kind, homes, markdown }: Document): string[] {
  const isInstructions = kind === 'instructions' || kind === 'import' || kind === 'rule';
  const twins = isInstructions
    ? homes.flatMap((home) => ['CLAUDE.md', 'AGENTS.md'].map((name) => childOf(home, name)))
    : [];
  const isCommonName = kind === 'skill' || kind === 'instructions' || /^(?:readme|index)\./i.test(nameOf(path));
  const tail = isCommonName ? childOf(nameOf(parentOf(path)), nameOf(path)) : nameOf(path);
  return unique([
    ...names,
    ...twins,
    ...movedFrom(markdown.file),
    ...past.gone.endingWith(tail),
    ...originsOf(past, path),
  ]);
}

/** Where a file may have come from with its folder: the few of its name that went in the change that brought it. */
export function originsOf(past: Past, path: string): string[] {
  if (past.gone.named(nameOf(path)).length === 0) return [];
  const arrival = past.arrivalOf(path);
  const origins = arrival.removed().filter((old) => nameOf(old) === nameOf(path));
  return origins.length <= MOST_ORIGINS ? origins : [];
}
