// Ties the ledger's entries to today's text, which may have been rewrapped, moved, renamed or mended since.

import type { Claim } from '../../../claims/engine/claim.ts';
import type { CheckContext, Problem } from '../../../core/check.ts';
import { addTo, groupBy, sole, unique, uniqueBy } from '../../../core/collections.ts';
import { lazy, memo } from '../../../core/memo.ts';
import { nameOf, parentOf } from '../../../core/paths.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { discover } from '../../../documents/discover.ts';
import type { Document } from '../../../documents/document.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Block, type Markdown, parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { blockAt, blocksOf, fingerprintOf, sectionOf } from '../passages.ts';
import { findQuote, findQuotes } from '../quotes.ts';
import { newPathOf } from '../renames.ts';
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
  // The ledger of a document that is ignored or unreadable for now is neither tested nor written over.
  const isPassedOver = ({ document }: Ledger): boolean =>
    !byPath.has(document) && ['file', 'opaque'].includes(context.snapshot.entry(document)?.kind ?? '');
  const ledgers = found
    .filter((ledger) => !isPassedOver(ledger))
    .map((ledger) => ({ ...ledger, owner: byPath.get(ledger.document) ?? heirOf(ledger, holders()) }));

  const twins = groupBy(documents, twinKeyOf);
  const statements = new Map<Document, Statement[]>();
  const read = new Map(documents.map((document) => [document, new Set<string>()]));
  const holdersOf = ({ owner }: StoredLedger, block: string): Document[] =>
    owner && blocksOf(owner.markdown).has(block)
      ? (twins.get(twinKeyOf(owner)) ?? [])
      : movedTo(block, owner, holders());
  for (const ledger of ledgers)
    for (const block of ledger.read.flat()) for (const holder of holdersOf(ledger, block)) read.get(holder)?.add(block);
  for (const ledger of ledgers) {
    const { owner } = ledger;
    const others = owner ? (twins.get(twinKeyOf(owner)) ?? []).filter((twin) => twin !== owner) : [];
    for (const entry of ledger.entries) {
      const unchanged = holdersOf(ledger, entry.block).flatMap((document) => inUnchangedBlock(document, entry));
      const isEdited = owner && unchanged.every(({ document }) => others.includes(document));
      for (const statement of unchanged.concat(isEdited ? inEditedBlock(owner, entry, read.get(owner)) : []))
        addTo(statements, statement.document, statement);
    }
  }
  return {
    ledgers,
    documents,
    statementsIn: (document) => statements.get(document) ?? [],
    isRead: (document, block) =>
      ledgers.length > 0 && read.get(document)?.has(fingerprintOf(document.markdown)(block)) === true,
    problems: reader.problems,
  };
});

/** A statement may have moved out of the files that the user named, so the whole project counts here. */
async function documentsOf(context: CheckContext, ledgers: Ledger[]): Promise<Document[]> {
  const { scope, snapshot, policy } = context;
  const isNarrowed = scope.paths.length > 0 && ledgers.length > 0;
  const discoveries = [context, ...(isNarrowed ? [{ ...context, scope: { ...scope, paths: [] } }] : [])].map(discover);
  const all = (await Promise.all(discoveries)).flatMap(({ documents }) => documents);
  const documents = new Map(uniqueBy(all, ({ path }) => path).map((one) => [one.path, one]));
  // No agent's file leads to a page that was reviewed by name, so only history tells where it has gone.
  const named = unique(ledgers.map(({ document }) => document));
  const paths = await Promise.all(named.map(async (path) => (await newPathOf(context, path)) ?? path));
  for (const path of paths) {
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

function documentsByBlock(documents: Document[]): Map<string, Document[]> {
  const holders = new Map<string, Document[]>();
  for (const document of documents)
    for (const block of blocksOf(document.markdown).keys()) addTo(holders, block, document);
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
    (blocksOf(document.markdown).get(block) ?? []).some(({ start, end }) => end - start >= SHORTEST_FOLLOWED);
  const areTwins = unique(found.map(twinKeyOf)).length === 1;
  return found.filter(
    (document) => (owner && twinKeyOf(document) === twinKeyOf(owner)) || (areTwins && isLong(document)),
  );
}

const positionsOf = memo(({ blocks }: Markdown) => new Map(blocks.map((block, at) => [block, at])));

/** The quotation may begin in the signs around the block. */
function statementIn(document: Document, block: Block, entry: Entry): Statement | undefined {
  const { markdown } = document;
  const at = positionsOf(markdown).get(block) ?? 0;
  const span = findQuote(markdown.file.text, entry.quote, markdown.blocks[at - 1]?.end, markdown.blocks[at + 1]?.start);
  return span && { start: span.start, end: span.end, document, block, entry };
}

function inUnchangedBlock(document: Document, entry: Entry): Statement | [] {
  const blocks = blocksOf(document.markdown).get(entry.block) ?? [];
  const block = blocks.find((one) => entry.under === undefined || entry.under === sectionOf(document.markdown, one));
  return (block && statementIn(document, block, entry)) ?? [];
}

/** With the old block gone, the words count only in a block that is new, and only if they stand once in such blocks. */
function inEditedBlock(document: Document, entry: Entry, read: Set<string> | undefined): Statement | [] {
  const { markdown } = document;
  const places = (entry.repeated ? [] : findQuotes(markdown.file.text, entry.quote)).flatMap((span) => {
    const block = blockAt(markdown.blocks, span.start);
    const isNew = block && !read?.has(fingerprintOf(markdown)(block));
    const isInSection = block && (entry.under === undefined || entry.under === sectionOf(markdown, block));
    return isNew && isInSection ? { ...span, document, block, entry } : [];
  });
  return sole(places) ?? [];
}
