import type { CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import { type Operation, type Part, PROJECT } from '../../../core/plan/plan.ts';
import type { Document } from '../../../documents/document.ts';
import { fingerprintOf, type Passage } from '../passages.ts';
import { LEDGER_EXTENSION, LEDGER_FOLDER, ledgerPathOf } from './folder.ts';
import { type Entry, formatLedger, type Ledger } from './format.ts';
import { type Reviews, type StoredLedger, twinKeyOf } from './reviews.ts';

/** What a model said of a passage, and could be verified. */
export interface Reading {
  passage: Passage;
  entries: Entry[];
}

const GIT_FILES = {
  // Each line stands alone, so a merge can keep both sides.
  '.gitattributes': `*${LEDGER_EXTENSION} merge=union linguist-generated=true\n`,
  // Many projects ignore that ending for their logs and data.
  '.gitignore': `!*${LEDGER_EXTENSION}\n`,
};

/** Puts new readings in place of what was known of their passages, and drops the entries whose statements have ended. */
export function recordOf({ snapshot }: CheckContext, reviews: Reviews, readings: Reading[]): Part {
  if (readings.length === 0) return { operations: [], premises: [] };
  const ledgers = new Map<string, Ledger>();
  const ledgerOf = (document: string): Ledger => {
    const ledger = ledgers.get(ledgerPathOf(document)) ?? { document, read: [], entries: [] };
    ledgers.set(ledgerPathOf(document), ledger);
    return ledger;
  };
  const touched = new Set(readings.map(({ passage }) => twinKeyOf(passage.document)));
  const [ended, replaced] = [endedIn(reviews), replacedBy(reviews, readings)];
  // Other ledgers stay as they are, so that a review on another branch does not meet changes to them.
  const rewritten = reviews.ledgers.filter(
    ({ owner, document, entries }) =>
      owner?.path !== document || touched.has(twinKeyOf(owner)) || entries.some((entry) => replaced.has(entry)),
  );
  const present = blocksIn(reviews.documents);
  const reread = groupBy(readings, ({ passage }) => passage.document);
  for (const stored of rewritten) {
    const again = new Set((stored.owner ? (reread.get(stored.owner) ?? []) : []).flatMap(fingerprintsOf));
    const ledger = ledgerOf(stored.owner?.path ?? stored.document);
    const read = stored.read.map((blocks) => blocks.filter((block) => present.has(block) && !again.has(block)));
    ledger.read.push(...read.filter((blocks) => blocks.length > 0));
    for (const entry of stored.entries) if (!ended(entry) && !replaced.has(entry)) ledger.entries.push(entry);
  }
  for (const reading of readings) {
    const ledger = ledgerOf(reading.passage.document.path);
    ledger.read.push(fingerprintsOf(reading));
    ledger.entries.push(...reading.entries);
  }

  const kept = new Map([...ledgers].filter(([, { read, entries }]) => read.length + entries.length > 0));
  const stored = new Map(reviews.ledgers.map((ledger) => [ledger.file.path, ledger]));
  const operations: Operation[] = [
    ...Object.entries(GIT_FILES).flatMap(([name, text]) =>
      snapshot.entry(`${LEDGER_FOLDER}/${name}`) ? [] : creation(`${LEDGER_FOLDER}/${name}`, text),
    ),
    ...[...kept].flatMap(([path, ledger]) => writing(path, formatLedger(ledger), stored.get(path))),
    ...rewritten.flatMap(({ file: { path } }): Operation[] =>
      kept.has(path) ? [] : [{ op: 'remove', root: PROJECT, path }],
    ),
  ];
  return { operations, premises: [...reread.keys()].map(({ path }) => ({ path, state: 'content' })) };
}

function fingerprintsOf({ passage: { document, blocks } }: Reading): string[] {
  return blocks.map(fingerprintOf(document.markdown));
}

function blocksIn(documents: Document[]): Set<string> {
  return new Set(documents.flatMap(({ markdown }) => markdown.blocks.map(fingerprintOf(markdown))));
}

function endedIn({ documents, statementsIn }: Reviews): (entry: Entry) => boolean {
  const standing = new Set(documents.flatMap(statementsIn).map(({ entry }) => entry));
  return (entry) => !standing.has(entry);
}

function replacedBy({ statementsIn }: Reviews, readings: Reading[]): Set<Entry> {
  return new Set(
    readings.flatMap(({ passage: { document, start, end } }) =>
      statementsIn(document).flatMap((statement) =>
        start <= statement.start && statement.start < end ? statement.entry : [],
      ),
    ),
  );
}

export function writing(path: string, text: string, stored: StoredLedger | undefined): Operation[] {
  if (!stored) return [creation(path, text)];
  const { file } = stored;
  return file.text === text ? [] : [file.replace({ start: 0, end: file.text.length }, text)];
}

function creation(path: string, text: string): Operation {
  return { op: 'create', root: PROJECT, path, content: Buffer.from(text) };
}
