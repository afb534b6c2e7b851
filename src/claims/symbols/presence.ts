import type { CheckContext } from '../../core/check.ts';
import { addTo, unique } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { stemOf } from '../../core/paths.ts';
import { decode } from '../../core/text/encoding.ts';
import { isTest } from '../../documents/names.ts';
import { isForeign } from '../../documents/provenance.ts';
import { isCode, isSettings } from '../../formats/source/definitions.ts';
import { isInComment, WordSearch } from '../../formats/source/word-search.ts';

/** Far more than people write into one file. A larger one is searched for names, and not for their definitions. */
const MOST_BYTES = 8 * 1024 * 1024;
/** The most that can be decoded. */
const MOST_SEARCHED_BYTES = 500 * 1024 * 1024;
const BATCH = 256;
const DEFINES = /\b(?:def|function|func|fn|fun) $/;

/** Vendored code can be most of a repository, so like the tests it is read only for a name that is about to be reported. */
function isAside(path: string): boolean {
  return isTest(path) || isForeign(path);
}

export const codeFilesOf = memo(({ snapshot }: CheckContext): string[] =>
  snapshot.paths.files.filter((path) => isCode(path) && !isAside(path)),
);

export async function readSource(
  { snapshot }: Pick<CheckContext, 'snapshot'>,
  path: string,
): Promise<Buffer | undefined> {
  // A link's target is read under its own name, if it is the project's.
  if (snapshot.entry(path)?.kind !== 'file') return undefined;
  return sourceBytes(await snapshot.read(path, MOST_BYTES).catch(() => undefined));
}

/** For a file that `readSource` has passed over. Ask for one at a time, since each may be very large. */
export async function readLargeSource(
  { snapshot }: Pick<CheckContext, 'snapshot'>,
  path: string,
): Promise<Buffer | undefined> {
  if (snapshot.entry(path)?.kind !== 'file') return undefined;
  return snapshot.read(path, MOST_SEARCHED_BYTES).then(withPlainAscii, () => undefined);
}

export function sourceBytes(bytes: Uint8Array | undefined): Buffer | undefined {
  return bytes && bytes.length <= MOST_BYTES ? withPlainAscii(bytes) : undefined;
}

/** In an encoding in which ASCII is ASCII. */
function withPlainAscii(bytes: Uint8Array): Buffer {
  const isWide = bytes[0] === 0xff || bytes[0] === 0xfe || bytes[0] === 0 || bytes[1] === 0;
  return isWide ? Buffer.from(decode(bytes)?.text ?? '') : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Libraries derive a flag from a parameter, and an environment variable from a prefix and a field. */
function spellingsOf(name: string): string[] {
  if (name.startsWith('--')) {
    return unique([name.slice(2), name.replace(/^--(?:no-)?/, '')]).flatMap((bare) => {
      const camel = bare.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
      return [bare, bare.replaceAll('-', '_'), camel, camel.replace(/^./, (letter) => letter.toUpperCase())];
    });
  }
  const parts = /^[A-Z\d_]+$/.test(name) ? name.split('_') : [];
  const tails = parts.slice(1, -1).map((_, at) => parts.slice(at + 1).join('_'));
  return [
    name,
    ...(parts.length > 1 ? [name.toLowerCase()] : []),
    ...tails.slice(0, 2).map((tail) => tail.toLowerCase()),
  ];
}

export interface Presence {
  absent: string[];
  /** For the names that were asked about: the files that have them after a keyword such as `def`. */
  definers: Map<string, string[]>;
  /** Files that could not be read, in which an absent name may still stand. */
  unread: string[];
}

/** Which names no line of code has, outside tests and vendored code. A comment does not keep a name alive. */
export function absentFromCode(context: CheckContext, names: string[], toLocate: Set<string>): Promise<Presence> {
  const stems = new Set(context.snapshot.paths.files.map(stemOf));
  return search(
    context,
    codeFilesOf(context),
    names.filter((name) => !stems.has(name) || toLocate.has(name)),
    toLocate,
    true,
  );
}

/** The second look, at tests, vendored code and settings too, for the few names that are about to be reported. */
export async function absentFromTheRest(context: CheckContext, names: string[]): Promise<Presence> {
  const { paths } = context.snapshot;
  const unnamed = names.filter((name) => paths.named(name).length === 0);
  const untested = await search(
    context,
    paths.files.filter((path) => isCode(path) && isAside(path)),
    unnamed,
    new Set(),
    true,
  );
  const unset = await search(context, paths.files.filter(isSettings), untested.absent, new Set(), false);
  return { ...unset, unread: [...untested.unread, ...unset.unread] };
}

async function search(
  context: CheckContext,
  files: string[],
  names: string[],
  toLocate: Set<string>,
  skipsComments: boolean,
): Promise<Presence> {
  const namesBySpelling = new Map<string, string[]>();
  for (const name of names) for (const spelling of spellingsOf(name)) addTo(namesBySpelling, spelling, name);
  const words = new WordSearch(namesBySpelling.keys());
  const absent = new Set(names);
  const definers = new Map<string, string[]>();
  const passedOver: string[] = [];
  const scan = (path: string, bytes: Buffer | undefined): void => {
    if (!bytes) return void passedOver.push(path);
    words.scan(bytes, (word, offset) => {
      if (skipsComments && isInComment(bytes, offset)) return;
      for (const name of namesBySpelling.get(word) ?? []) absent.delete(name);
      if (!toLocate.has(word)) words.forget(word);
      else if (DEFINES.test(bytes.toString('latin1', Math.max(offset - 10, 0), offset))) addTo(definers, word, path);
    });
  };
  const { peek } = context.snapshot;
  for (let from = 0; from < files.length && absent.size + toLocate.size > 0; from += BATCH) {
    const batch = files.slice(from, from + BATCH);
    const contents = peek ? [] : await Promise.all(batch.map((path) => readSource(context, path)));
    for (const [at, path] of batch.entries()) scan(path, peek ? sourceBytes(peek(path, MOST_BYTES)) : contents[at]);
  }
  const unread: string[] = [];
  for (const path of passedOver) {
    if (absent.size === 0 || context.snapshot.entry(path)?.kind === 'link') continue;
    const bytes = await readLargeSource(context, path);
    if (bytes) scan(path, bytes);
    else unread.push(path);
  }
  return { absent: [...absent], definers, unread };
}
