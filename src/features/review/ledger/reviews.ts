// Ties the ledger's entries to today's text, which may have been rewrapped, moved, renamed or mended since.

import type { Claim } from '../../../claims/engine/claim.ts';
import type { CheckContext, Problem } from '../../../core/check.ts';
import { addTo, groupBy, unique } from '../../../core/collections.ts';
import { lazy, memo } from '../../../core/memo.ts';
import { nameOf, parentOf } from '../../../core/paths.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { discover } from '../../../documents/discover.ts';
import type { Document } from '../../../documents/document.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Block, parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { fingerprintOf } from '../passages.ts';
import { findQuote } from '../quotes.ts';
import { LEDGER_EXTENSION, LEDGER_FOLDER } from './folder.ts';
import { type Entry, type Ledger, parseLedger } from './format.ts';

export interface StoredLedger extends Ledger {
  file: TextFile;
  /** Its document today, under whatever name. Undefined if that is gone. */
  owner: Document | undefined;
}

/** An entry, at the words that it quotes. */
export interface Statement<Own extends Entry = Entry> extends Claim {
  entry: Own;
}

export interface Reviews {
  ledgers: StoredLedger[];
  /** What agents load, what the user named, and whatever else has been reviewed. */
  documents: Document[];
  statementsIn(document: Document): Statement[];
  isRead(document: Document, block: Block): boolean;
  /** Ledger files that cannot be read. */
  problems: Problem[];
}

/** Shorter words may stand in another document by chance. */
const SHORTEST_FOLLOWED = 24;

export const reviewsOf = memo(async (context: CheckContext): Promise<Reviews> => {
  const reader = new Reader(context);
  const files = context.snapshot.entry(LEDGER_FOLDER) ? context.snapshot.list(LEDGER_FOLDER).sort() : [];
  const parsed = await Promise.all(
    files
      .filter((path) => path.endsWith(LEDGER_EXTENSION))
      .map((path) => reader.parse(path, (file) => ({ ...parseLedger(file), file }))),
  );
  const found = parsed.filter((ledger) => ledger !== undefined);
  const documents = await documentsOf(context, found);
  const byPath = new Map(documents.map((document) => [document.path, document]));
  const holders = lazy(() => documentsByBlock(documents));
  const ledgers = found.map((ledger) => ({
    ...ledger,
    owner: byPath.get(ledger.document) ?? heirOf(ledger, holders()),
  }));

  const twins = groupBy(documents, twinKeyOf);
  const statements = new Map<Document, Statement[]>();
  const read = new Map(documents.map((document) => [document, new Set<string>()]));
  for (const ledger of ledgers) {
    const { owner } = ledger;
    const others = owner ? (twins.get(twinKeyOf(owner)) ?? []).filter((twin) => twin !== owner) : [];
    const holdersOf = (block: string): Document[] =>
      owner && blocksOf(owner).has(block) ? [owner, ...others] : movedTo(block, owner, holders());
    for (const block of ledger.read.flat()) for (const holder of holdersOf(block)) read.get(holder)?.add(block);
    for (const entry of ledger.entries)
      for (const statement of statementsOf(entry, owner, holdersOf(entry.block), others))
        addTo(statements, statement.document, statement);
  }
  return {
    ledgers,
    documents,
    statementsIn: (document) => statements.get(document) ?? [],
    isRead: (document, block) => read.get(document)?.has(fingerprintOf(document.markdown)(block)) === true,
    problems: reader.problems,
  };
});

/** A statement may have moved out of the files that the user named, so the whole project counts here. */
async function documentsOf(context: CheckContext, ledgers: Ledger[]): Promise<Document[]> {
  const { scope, snapshot, policy } = context;
  const isNarrowed = scope.paths.length > 0 && ledgers.length > 0;
  const discoveries = [context, ...(isNarrowed ? [{ ...context, scope: { ...scope, paths: [] } }] : [])].map(discover);
  const all = (await Promise.all(discoveries)).flatMap(({ documents }) => documents);
  const documents = new Map(
    [...groupBy(all, ({ path }) => path)].flatMap(([path, [first]]) => (first ? [[path, first]] : [])),
  );
  for (const path of unique(ledgers.map(({ document }) => document))) {
    if (documents.has(path) || snapshot.entry(path)?.kind !== 'file' || policy.ignoresFile(path)) continue;
    const markdown = await new Reader(context).parse(path, parseMarkdown);
    if (markdown)
      documents.set(path, {
        path,
        names: [path],
        kind: 'other',
        homes: [parentOf(path)],
        standing: { is: 'own' },
        markdown,
      });
  }
  return [...documents.values()];
}

/** Equal text means the same in `CLAUDE.md` and the `AGENTS.md` beside it, or in two hosts' copies of a skill. */
export function twinKeyOf({ kind, homes, path }: Document): string {
  const name = kind === 'instructions' ? '' : kind === 'skill' ? nameOf(parentOf(path)) : path;
  return [kind, homes[0], name].join('\0');
}

const blocksOf = memo(({ markdown }: Document) => groupBy(markdown.blocks, fingerprintOf(markdown)));

function documentsByBlock(documents: Document[]): Map<string, Document[]> {
  const holders = new Map<string, Document[]>();
  for (const document of documents) for (const block of blocksOf(document).keys()) addTo(holders, block, document);
  return holders;
}

/** The document that has most of the text, if that is at least half of it. */
function heirOf({ read }: Ledger, holders: Map<string, Document[]>): Document | undefined {
  const blocks = unique(read.flat());
  const votes = groupBy(
    blocks.flatMap((block) => holders.get(block) ?? []),
    (document) => document,
  );
  const [[heir, shared = []] = []] = [...votes].sort((a, b) => b[1].length - a[1].length);
  return shared.length * 2 >= blocks.length ? heir : undefined;
}

/** Where a block stands that its document no longer has. A common line, such as a heading, has not moved anywhere. */
function movedTo(block: string, owner: Document | undefined, holders: Map<string, Document[]>): Document[] {
  const found = holders.get(block) ?? [];
  const isLong = (document: Document): boolean =>
    (blocksOf(document).get(block) ?? []).some(({ start, end }) => end - start >= SHORTEST_FOLLOWED);
  const areTwins = unique(found.map(twinKeyOf)).length === 1;
  return found.filter(
    (document) => (owner && twinKeyOf(document) === twinKeyOf(owner)) || (areTwins && isLong(document)),
  );
}

/** In its unchanged block, wherever that is now. Failing that, anywhere in its own document. */
function statementsOf(entry: Entry, owner: Document | undefined, holders: Document[], twins: Document[]): Statement[] {
  const at = (document: Document, blocks: Block[] | undefined): Statement[] => {
    const { file } = document.markdown;
    const span = findQuote(file.text, entry.quote, blocks?.[0]?.start);
    const block = span && (blocks ?? document.markdown.blocks).findLast(({ start }) => start <= span.start);
    const isInPlace = span && block && (!blocks || span.start < block.end);
    return isInPlace ? [{ ...span, document, block, entry }] : [];
  };
  const unchanged = holders.flatMap((document) => at(document, blocksOf(document).get(entry.block) ?? []));
  if (!owner || unchanged.some(({ document }) => !twins.includes(document))) return unchanged;
  return [...unchanged, ...at(owner, undefined).filter((one) => isOnlyPlace(one))];
}

/** With the old paragraph gone, the same words elsewhere may say something else. */
function isOnlyPlace({ document, entry, end }: Statement): boolean {
  return !findQuote(document.markdown.file.text, entry.quote, end);
}
