// An answer is untrusted. Only what the files bear out reaches the ledger.

import type { CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { textOrWithheld } from '../../../core/secrets/unknown.ts';
import { cutTo, oneLine } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { wordOverlap } from '../../../documents/names.ts';
import { listOf, textAt, valueAt } from '../../../formats/data.ts';
import { type Fact, fileToday, globOf, linesOf, measure, parseFact, sentenceOf, textOf } from '../facts.ts';
import type { Entry, Quotation, Untruth, Witness } from '../ledger/format.ts';
import type { Reading } from '../ledger/record.ts';
import { blockAt, blocksOf, fingerprintOf, type Passage, sectionOf } from '../passages.ts';
import { findQuotes } from '../quotes.ts';

export interface Dropped {
  passage: string;
  quote?: string;
  reason: string;
}

export interface Verified {
  readings: Reading[];
  dropped: Dropped[];
}

const LONGEST_QUOTE = 2000;
const LONGEST_MESSAGE = 400;
const MOST_FACTS = 10;
/** The ledger keeps the names of what a `paths` fact counts, and a check reads all that a `lacks` or `lines` searches. */
const MOST_PATHS = 2000;
/** One is enough while the witness holds. The others tell which commit broke it. */
const MOST_HOLDERS = 8;

const SECRET = 'it may hold a secret, and the ledger is shared';

/** Thrown for one item, and never out of this file. */
class Rejection extends Error {}

/** `items` are the `passages` of an answer. */
export async function verifyAnswer(context: CheckContext, passages: Passage[], items: unknown[]): Promise<Verified> {
  const byId = new Map(passages.map((passage) => [passage.id, passage]));
  const results = [...groupBy(items, (item) => textAt(item, 'id'))].map(async ([id, answers]): Promise<Verified> => {
    const passage = byId.get(id);
    if (passage) return verifyPassage(context, passage, answers);
    const reason = 'no passage has this id; its text may have changed since the request';
    return { readings: [], dropped: [{ passage: cutTo(textOrWithheld(id), 40), reason }] };
  });
  return joined(await Promise.all(results));
}

export function joined(parts: Verified[]): Verified {
  return { readings: parts.flatMap(({ readings }) => readings), dropped: parts.flatMap(({ dropped }) => dropped) };
}

async function verifyPassage(context: CheckContext, passage: Passage, answers: unknown[]): Promise<Verified> {
  const lists = answers.flatMap((answer) => [valueAt(answer, 'findings'), valueAt(answer, 'witnesses')]);
  const given = lists.filter((list) => list !== undefined && list !== null);
  if (given.length === 0 || !given.every(Array.isArray))
    return {
      readings: [],
      dropped: [{ passage: passage.id, reason: 'it has no lists of "findings" and "witnesses"' }],
    };

  const verifyAll = (key: string, verify: typeof untruthOf | typeof witnessOf): Promise<Entry | Dropped>[] =>
    answers
      .flatMap((answer) => listOf(valueAt(answer, key)))
      .map(async (item) => {
        try {
          return withoutSecret(await verify(context, passage, item));
        } catch (error) {
          if (!(error instanceof Rejection)) throw error;
          const quote = cutTo(oneLine(textOrWithheld(textAt(item, 'quote'))), 80);
          return { passage: passage.id, quote, reason: error.message };
        }
      });
  const results = await Promise.all([...verifyAll('findings', untruthOf), ...verifyAll('witnesses', witnessOf)]);
  const entries = results.filter((result) => 'block' in result);
  const dropped = results.filter((result) => 'reason' in result);
  return { readings: entries.length > 0 || dropped.length === 0 ? [{ passage, entries }] : [], dropped };
}

async function untruthOf(context: CheckContext, passage: Passage, item: unknown): Promise<Untruth> {
  const statement = quotationOf(passage, item, [valueAt(item, 'message'), valueAt(item, 'facts')]);
  const message = oneLine(textAt(item, 'message'));
  const facts = listOf(valueAt(item, 'facts')).map(factOf);
  if (message === '') throw new Rejection('the finding has no message');
  if (facts.length === 0) throw new Rejection('the finding has no fact');
  if (facts.length > MOST_FACTS) throw new Rejection(`the finding has more than ${MOST_FACTS} facts`);
  for (const fact of facts) await assertHolds(context, fact, []);
  const text = valueAt(item, 'replacement');
  // A mask must never be written over the value that it stands for.
  const isUsable = typeof text === 'string' && text.length <= 2 * LONGEST_QUOTE && !text.includes('[REDACTED:');
  const replacement = isUsable && oneLine(text) !== statement.quote ? text.replace(/\r\n?/g, '\n') : undefined;
  return { ...statement, message: cutTo(withoutSecret(message), LONGEST_MESSAGE), replacement, facts };
}

async function witnessOf(context: CheckContext, passage: Passage, item: unknown): Promise<Witness> {
  const statement = quotationOf(passage, item, valueAt(item, 'fact'));
  const fact = factOf(valueAt(item, 'fact'));
  const except = [passage.document.path];
  const found = await assertHolds(context, fact, except);
  if (!('has' in fact)) return { ...statement, fact, found };
  const whole = await measure(context, fact, { except, wholeWords: true });
  const holders = (whole.holds ? whole.found : found).slice(0, MOST_HOLDERS);
  return { ...statement, fact, found: holders, wholeWords: whole.holds || undefined };
}

/** Of several places with these words, it takes the one whose line has most in common with what the item is `about`. */
function quotationOf(passage: Passage, item: unknown, about: unknown): Quotation {
  const { markdown } = passage.document;
  const { file } = markdown;
  const quote = textAt(item, 'quote');
  const isQuote = quote.length <= LONGEST_QUOTE && /[\p{L}\p{N}]/u.test(quote);
  const starts = isQuote ? findQuotes(file.slice(passage), quote).map(({ start }) => passage.start + start) : [];
  const words = JSON.stringify(about ?? '');
  const [best] = starts
    .map((start) => ({ start, fit: wordOverlap(file.slice(file.lineAround(start)), words) }))
    .sort((a, b) => b.fit - a.fit);
  const block = best && blockAt(passage.blocks, best.start);
  if (!block) throw new Rejection('the quotation is not in the passage');
  assertShown(file, oneLine(quote));
  const fingerprint = fingerprintOf(markdown)(block);
  return {
    block: fingerprint,
    quote: oneLine(quote),
    under: blocksOf(markdown).get(fingerprint)?.length === 1 ? undefined : sectionOf(markdown, block),
    repeated: starts.length > 1 || undefined,
  };
}

function factOf(value: unknown): Fact {
  const fact = parseFact(value);
  if (!fact) throw new Rejection('a fact is none of the four kinds, or its glob leaves the project');
  return fact;
}

async function assertHolds(context: CheckContext, fact: Fact, except: string[]): Promise<string[]> {
  const { holds, found, count, searched } = await measure(context, fact, { except });
  if (!('has' in fact) && searched > MOST_PATHS)
    throw new Rejection(`a fact's glob matches more than ${MOST_PATHS} paths`);
  if (holds) {
    for (const path of 'paths' in fact ? [] : found.slice(0, MOST_HOLDERS))
      assertShown(await fileToday(context, path), textOf(fact));
    return found;
  }
  const actual =
    searched === 0
      ? except.includes(globOf(fact))
        ? 'a document is no witness of itself'
        : 'nothing that git sees matches'
      : 'count' in fact
        ? `the count is ${count}`
        : 'has' in fact
          ? 'none has the text'
          : `${found[0]} has ${quoted(textOf(fact))}`;
  throw new Rejection(`it is not so that ${sentenceOf(fact)}: ${actual}`);
}

function withoutSecret<Value extends Entry | string>(value: Value): Value {
  const texts: string[] = [];
  JSON.stringify(value, (_, item: unknown) => {
    if (typeof item === 'string') texts.push(item);
    return item;
  });
  if (texts.some((text) => textOrWithheld(text) !== text)) throw new Rejection(SECRET);
  return value;
}

/** Alone, a password may look like any word. The line that it stands on says what it is. */
function assertShown(file: TextFile | undefined, text: string): void {
  const line = file && linesOf(file).find((one) => one.includes(text));
  if (line !== undefined && !redact(line).includes(text)) throw new Rejection(SECRET);
}
