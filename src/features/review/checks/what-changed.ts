// Says what the code had and what it has now. Where that plainly gives a new value, it is the fix.

import type { Fault, Repair } from '../../../claims/engine/claim.ts';
import type { CheckContext } from '../../../core/check.ts';
import { sole, unique } from '../../../core/collections.ts';
import { stemOf } from '../../../core/paths.ts';
import { literal } from '../../../core/text/pattern.ts';
import { amount, listed, quoted } from '../../../core/text/phrases.ts';
import { fileToday, globOf, linesOf } from '../facts.ts';
import { baseOf } from '../globs.ts';
import type { Witness } from '../ledger/format.ts';
import type { Statement } from '../ledger/reviews.ts';
import { passageAt } from '../passages.ts';
import { findQuote } from '../quotes.ts';
import type { Now } from './witness.ts';

type Claim = Statement<Witness>;

/** A number, a version or a string: the part of a line that changes when a setting does. */
const VALUE = /((?<![\w.])\d+(?:[._]\d+)*(?![\w])|(?<=")[^"\s]+(?=")|(?<=')[^'\s]+(?='))/;

export async function describeChange(
  context: CheckContext,
  claim: Claim,
  now: Now,
): Promise<Pick<Fault, 'message' | 'evidence' | 'repair'>> {
  const { fact, was, found, count, searched } = now;
  const lead = `${quoted(claim.entry.quote, 60)} may no longer hold`;
  if (searched === 0 && was.length + Number('lacks' in fact) > 0)
    return { message: `${lead}: it rested on ${globOf(fact)}, and no such file is left` };
  if ('lacks' in fact) return { message: `${lead}: ${listed(found, 2)} now has ${quoted(fact.lacks)}` };
  if ('has' in fact) {
    const place = was.length > 0 ? listed(was, 2) : fact.in;
    const line = await lineInPlaceOf(context, fact.has, was);
    if (!line) return { message: `${lead}: ${place} no longer has ${quoted(fact.has)}` };
    const message = `${lead}: ${place} had ${quoted(fact.has)}, and now has ${quoted(line.text)}`;
    return { message, repair: line.change && withValue(claim, ...line.change) };
  }

  const repair = withValue(claim, String(fact.count), String(count));
  if ('lines' in fact) {
    const lines = amount(fact.count, 'line');
    return { message: `${lead}: ${fact.in} had ${quoted(fact.lines)} on ${lines}, and now has it on ${count}`, repair };
  }
  const { came, went } = turnoverOf(now);
  const sides = [
    ...(came.length > 0 ? [`new: ${listed(came, 12)}`] : []),
    ...(went.length > 0 ? [`gone: ${listed(went, 12)}`] : []),
  ];
  return {
    message: `${lead}: ${fact.paths} matched ${amount(fact.count, 'path')}, and now matches ${count}`,
    evidence: sides.map((text) => ({ text })),
    repair,
  };
}

/** Whoever changed the members has mended the list too, around the words that the witness quotes. */
export function isTold({ document, start, entry }: Claim, now: Now): boolean {
  const passage = passageAt(document, start);
  if (!('paths' in now.fact) || !passage || findQuote(entry.quote, String(now.fact.count))) return false;
  const text = document.markdown.file.slice(passage).toLowerCase();
  const isNamed = (member: string): boolean =>
    findQuote(text, stemOf(member.split('/')[0] ?? '').toLowerCase()) !== undefined;
  const { came, went } = turnoverOf(now);
  return (
    came.length + went.length > 0 &&
    came.every(isNamed) &&
    !went.some(isNamed) &&
    membersOf(now, now.found).every(isNamed)
  );
}

function turnoverOf(now: Now): { came: string[]; went: string[] } {
  const [before, after] = [new Set(membersOf(now, now.was)), new Set(membersOf(now, now.found))];
  return { came: [...after].filter((one) => !before.has(one)), went: [...before].filter((one) => !after.has(one)) };
}

function membersOf({ fact }: Now, paths: string[]): string[] {
  const base = baseOf(globOf(fact));
  return paths.map((path) => (base !== '' && path.startsWith(`${base}/`) ? path.slice(base.length + 1) : path));
}

/** The one line that is the old text with other values, or else the one that begins as it did. */
async function lineInPlaceOf(
  context: CheckContext,
  old: string,
  paths: string[],
): Promise<{ text: string; change?: [from: string, to: string] } | undefined> {
  const files = await Promise.all(paths.map((path) => fileToday(context, path)));
  const lines = files.flatMap((file) => (file ? linesOf(file) : []));
  const pieces = old.split(VALUE);
  const values = pieces.filter((_, at) => at % 2 === 1);
  const hasName = /[A-Za-z]{3}/.test(pieces.filter((_, at) => at % 2 === 0).join(' '));
  // Each value in turn is left open. Leaving all open would take any key of a JSON file for this one.
  for (const [index, value] of values.entries()) {
    const open = /^\d/.test(value) ? String.raw`(\d+(?:[._]\d+)*)(?!\w)` : String.raw`([^"'\s]+)`;
    const pattern = new RegExp(pieces.map((piece, at) => (at === 2 * index + 1 ? open : literal(piece))).join(''));
    const isKey = /^["']\s*:/.test(pieces[2 * index + 2] ?? '');
    const matches = (hasName || values.length > 1) && !isKey ? lines.map((line) => pattern.exec(line)) : [];
    const text = sole(unique(matches.flatMap((match) => match?.[0] ?? [])));
    const to = text === undefined ? undefined : pattern.exec(text)?.[1];
    if (text !== undefined && to !== undefined) return { text, change: [value, to] };
  }
  const [name] = /^.{4,}?[=:(]/.exec(old) ?? [];
  const text = name === undefined ? undefined : sole(unique(lines.filter((line) => line.includes(name))));
  return text === undefined ? undefined : { text };
}

/** The quoted words with the new value, if they give the old one exactly once. */
function withValue(claim: Claim, from: string, to: string): Repair | undefined {
  const words = claim.document.markdown.file.slice(claim);
  const span = findQuote(words, from);
  if (!span || findQuote(words, from, span.end)) return undefined;
  return { text: words.slice(0, span.start) + to + words.slice(span.end), basis: 'likely' };
}
