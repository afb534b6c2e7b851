import { compareText, unique } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import { memo } from '../../../core/memo.ts';
import { joinPath } from '../../../core/paths.ts';
import { CONFLICT_MARK } from '../../../core/text/conflict-mark.ts';
import { jsonOrUndefined } from '../../../core/text/lenient.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { listOf, stringsOf, valueAt } from '../../../formats/data.ts';
import { type Fact, parseFact } from '../facts.ts';

const VERSION = 1;

export interface Quotation {
  /** The fingerprint of the block in which the quotation starts. */
  block: string;
  quote: string;
  /** Its section, if the document had equal blocks. */
  under?: string;
  /** The words stood more than once in the passage, so they alone do not tell which place was meant. */
  repeated?: true;
}

/** A true statement, and a fact that would fail if it became false. */
export interface Witness extends Quotation {
  fact: Fact;
  /** What matched then: the paths of a `paths` fact, or the files that held the text. */
  found: string[];
  /** The text stood as whole words, so `= 3` is not met by `= 30`. */
  wholeWords?: true;
}

/** A false statement, and the facts that show it. */
export interface Untruth extends Quotation {
  message: string;
  replacement?: string;
  facts: Fact[];
}

export type Entry = Witness | Untruth;

/** What reviews have found in one document. */
export interface Ledger {
  document: string;
  /** For each passage that was read, the fingerprints of its blocks. */
  read: string[][];
  entries: Entry[];
}

/** The first line, then one sorted line for each entry, so that two branches seldom change the same lines. */
export function formatLedger({ document, read, entries }: Ledger): string {
  const lines = [...entries, ...read.map((blocks) => ({ block: blocks[0], read: blocks.join(' ') }))];
  const sorted = unique(lines.map((line) => JSON.stringify(line))).sort(compareText);
  return `${[JSON.stringify({ version: VERSION, document }), ...sorted].join('\n')}\n`;
}

/** Lines may come in any order and twice, as a merge that keeps both sides leaves them. */
export const parseLedger = memo((file: TextFile): Ledger => {
  const ledger: Ledger = { document: '', read: [], entries: [] };
  const seen = new Set<string>();
  for (const [at, text] of file.text.split('\n').entries()) {
    if (text.trim() === '' || seen.has(text)) continue;
    seen.add(text);
    const where = `${file.path}:${at + 1}`;
    if (CONFLICT_MARK.test(text))
      throw damaged(`${where} has a conflict mark.`, 'Keep the lines of both sides, and delete the marks.');
    if (!addLine(ledger, jsonOrUndefined(text), where))
      throw damaged(`${where} is no entry of a review.`, 'Restore the file with git, or delete that line.');
  }
  if (ledger.document === '')
    throw damaged(`${file.path}:1 does not name its document.`, 'Restore the file with git, or delete it.');
  return ledger;
});

function addLine(ledger: Ledger, line: unknown, where: string): boolean {
  const [version, document, read] = ['version', 'document', 'read'].map((key) => valueAt(line, key));
  if (typeof version === 'number' && version > VERSION) {
    throw new UserError(`${where} has format ${version}, and this version of harness-gc reads format ${VERSION}.`, {
      code: 'newer-format',
      hint: 'Update harness-gc.',
    });
  }
  if (version === VERSION && typeof document === 'string' && joinPath('', document) === document) {
    ledger.document = document;
    return true;
  }
  if (typeof read === 'string') {
    ledger.read.push(read.split(' '));
    return true;
  }
  const entry = entryOf(line);
  if (entry) ledger.entries.push(entry);
  return entry !== undefined;
}

function entryOf(line: unknown): Entry | undefined {
  const [block, quote, under, message, replacement] = ['block', 'quote', 'under', 'message', 'replacement'].map(
    (key) => {
      const text = valueAt(line, key);
      return typeof text === 'string' ? text : undefined;
    },
  );
  if (block === undefined || !quote?.trim()) return undefined;
  const repeated = valueAt(line, 'repeated') === true || undefined;
  if (message === undefined) {
    const fact = parseFact(valueAt(line, 'fact'));
    const wholeWords = valueAt(line, 'wholeWords') === true || undefined;
    return fact && { block, quote, under, repeated, fact, found: stringsOf(valueAt(line, 'found')), wholeWords };
  }
  const given = listOf(valueAt(line, 'facts'));
  const facts = given.flatMap((fact) => parseFact(fact) ?? []);
  return facts.length > 0 && facts.length === given.length
    ? { block, quote, under, repeated, message, replacement, facts }
    : undefined;
}

function damaged(message: string, remedy: string): UserError {
  return new UserError(message, {
    code: 'damaged-ledger',
    hint: `${remedy} Until then its text counts as not reviewed.`,
  });
}
