import type { CheckContext } from '../../core/check.ts';
import { groupBy } from '../../core/collections.ts';
import { lazy, memo, memoByName } from '../../core/memo.ts';
import { isOwnFile } from '../../core/own-folder.ts';
import { noteSought, searching } from '../../core/recording.ts';
import type { FileSet } from '../../core/sought.ts';
import { FILE_SETS } from '../../documents/file-sets.ts';
import { isOwnReport } from '../../formats/own-report.ts';
import { isCode } from '../../formats/source/definitions.ts';
import { keyWordOf, type Occurrence, occurrenceAt } from '../../formats/source/occurrences.ts';
import { MOST_SOURCE_BYTES, sourceBytes, withPlainAscii } from '../../formats/source/source-bytes.ts';
import { KeptSearch } from './kept-search.ts';

/** The most that can be decoded. */
const MOST_SEARCHED_BYTES = 500 * 1024 * 1024;
const BATCH = 256;

export async function readSource(
  { snapshot }: Pick<CheckContext, 'snapshot'>,
  path: string,
): Promise<Buffer | undefined> {
  // A link's target is read under its own name, if it is the project's.
  if (snapshot.entry(path)?.kind !== 'file') return undefined;
  return sourceBytes(await snapshot.read(path, MOST_SOURCE_BYTES).catch(() => undefined));
}

/** For a file that `readSource` has passed over. Ask for one at a time, since each may be very large. */
export async function readLargeSource(
  { snapshot }: Pick<CheckContext, 'snapshot'>,
  path: string,
): Promise<Buffer | undefined> {
  if (snapshot.entry(path)?.kind !== 'file') return undefined;
  return snapshot.read(path, MOST_SEARCHED_BYTES).then(withPlainAscii, () => undefined);
}

export const textOf = memo((bytes: Uint8Array): string => sourceBytes(bytes)?.toString('latin1') ?? '');

export type Counts = (occurrence: Occurrence) => boolean;

/** The first file that has a text outside comments, in a place that `counts`. */
export type Find = (text: string, counts?: Counts) => Promise<string | undefined>;

export const anywhere: Counts = () => true;

interface Query {
  text: string;
  counts: Counts;
  found?: Occurrence;
}

interface Source {
  path: string;
  version?: string | undefined;
}

/** Searches some of today's files. All that is asked in one turn of the event loop shares one pass over them. */
class Search {
  /** Files that could not be read, in which an absent name may still stand. */
  readonly unread = new Set<string>();
  private readonly context: CheckContext;
  private readonly among: FileSet;
  private readonly files: () => string[];
  private open: { queries: Query[]; done: Promise<void> } | undefined;

  constructor(context: CheckContext, among: FileSet) {
    this.context = context;
    this.among = among;
    this.files = lazy(() =>
      searching(() => context.snapshot.paths.files)
        .filter((path) => FILE_SETS[among](path) && !isOwnFile(path))
        .sort(),
    );
  }

  /** Many variables ask for one prefix. */
  readonly find: Find = (text, counts) => this.answers(counts ?? anywhere)(text);

  private readonly answers = memo((counts: Counts) => memoByName((text) => this.ask(text, counts)));

  private async ask(text: string, counts: Counts): Promise<string | undefined> {
    const query: Query = { text, counts };
    if (!this.open) {
      const queries: Query[] = [];
      const done = new Promise(setImmediate).then(() => {
        this.open = undefined;
        return this.pass(queries);
      });
      this.open = { queries, done };
    }
    this.open.queries.push(query);
    await this.open.done;
    return query.found?.path;
  }

  private async pass(queries: Query[]): Promise<void> {
    const waiting = groupBy(queries, ({ text }) => keyWordOf(text));
    const { context, among } = this;
    const { snapshot } = context;
    const words = new KeptSearch(context.byContent.absences(), [...waiting.keys()]);
    const scan = ({ path, version }: Source, bytes: Buffer): void => {
      if (!isCode(path) && isOwnReport(bytes)) return;
      words.scan(version, 0, bytes, (word, offset) => {
        const left = (waiting.get(word) ?? []).filter((query) => {
          const occurrence = occurrenceAt(path, bytes, offset - query.text.indexOf(word), query.text);
          if (occurrence && query.counts(occurrence)) query.found = occurrence;
          return query.found === undefined;
        });
        if (left.length > 0) waiting.set(word, left);
        else if (waiting.delete(word)) words.forget(word);
      });
    };

    const { peek } = snapshot;
    const mayHave = ({ version }: Source): boolean => words.sizeIfRuledOut(version) === undefined;
    const passedOver: string[] = [];
    for (let from = 0; from < this.files().length && waiting.size > 0; from += BATCH) {
      const paths = this.files().slice(from, from + BATCH);
      const batch = searching(() => paths.map((path) => ({ path, version: snapshot.versionOf?.(path) }))).filter(
        mayHave,
      );
      const contents = peek
        ? []
        : await Promise.all(searching(() => batch.map(({ path }) => readSource(context, path))));
      for (const [at, source] of batch.entries()) {
        if (waiting.size === 0) break;
        if (!mayHave(source)) continue;
        const { path } = source;
        const bytes = peek ? sourceBytes(searching(() => peek(path, MOST_SOURCE_BYTES))) : contents[at];
        if (bytes) scan(source, bytes);
        else passedOver.push(path);
      }
    }
    // Before the large files, which are searched out of their order.
    for (const { text, found } of queries) noteSought({ among, text, found });
    for (const path of passedOver) {
      if (waiting.size === 0 || snapshot.entry(path)?.kind === 'link') continue;
      const bytes = await readLargeSource(context, path);
      if (bytes) scan({ path }, bytes);
      else this.unread.add(path);
    }
  }
}

/** The project's own code, outside tests. */
export const codeOf = memo((context: CheckContext) => new Search(context, 'code'));

/** Tests, vendored code and settings, for a second look at the few names that are about to be reported. */
export const restOf = memo((context: CheckContext) => new Search(context, 'rest'));

/** The project's own code and settings, outside tests. */
export const codeAndSettingsOf = memo((context: CheckContext) => new Search(context, 'codeAndSettings'));

/** Code, settings and pages: all that could lead to a file. */
export const textsOf = memo((context: CheckContext) => new Search(context, 'texts'));
