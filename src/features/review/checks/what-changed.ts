// Says what the code had and what it has now. Where that plainly gives a new value, it is the fix.

import type { Fault, Repair } from '../../../claims/engine/claim.ts';
import type { CheckContext } from '../../../core/check.ts';
import { sole, unique } from '../../../core/collections.ts';
import { stemOf } from '../../../core/paths.ts';
import { literal } from '../../../core/text/pattern.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { asCode, type Fact, fileToday, globOf, linesOf, type Measure } from '../facts.ts';
import { baseOf } from '../globs.ts';
import type { Witness } from '../ledger/format.ts';
import type { Statement } from '../ledger/reviews.ts';
import { passageAt } from '../passages.ts';
import { findQuote } from '../quotes.ts';

/** Today's side of a witness. `fact` and `was` have followed the files through renames. */
export interface Now extends Measure {
  fact: Fact;
  was: string[];
}

type Claim = Statement<Witness>;

/** A number, a version or a string: the part of a line that changes when a setting does. */
const VALUE = /((?<![\w.])\d+(?:[._]\d+)*(?![\w])|(?<=")[^"\s]+(?=")|(?<=')[^'\s]+(?='))/;

const LINES_PER_MEMBER = 3;

export async function describeChange(
  context: CheckContext,
  claim: Claim,
  now: Now,
): Promise<Pick<Fault, 'message' | 'evidence' | 'repair'>> {
  const { fact, was, found, count, searched } = now;
  const lead = `${quoted(claim.entry.quote, 60)} may no longer hold`;
  if (searched === 0 && was.length + Number('lacks' in fact) > 0)
    return { message: `${lead}: it rested on ${globOf(fact)}, and no such file is left` };
  if ('lacks' in fact) return { message: `${lead}: ${listed(found, 2)} now has ${asCode(fact.lacks)}` };
  if ('has' in fact) {
    const place = was.length > 0 ? listed(was, 2) : fact.in;
    const line = await lineInPlaceOf(context, fact.has, was);
    if (!line) return { message: `${lead}: ${place} no longer has ${asCode(fact.has)}` };
    const message = `${lead}: ${place} had ${asCode(fact.has)}, and now has ${asCode(line.text)}`;
    return { message, repair: line.change && withValue(claim, ...line.change) };
  }

  // To or from one, the noun changes too.
  const isPlain = count !== fact.count && Math.min(count, fact.count) > 1;
  const repair = isPlain ? withValue(claim, String(fact.count), String(count)) : undefined;
  if ('lines' in fact) {
    const lines = amount(fact.count, 'line');
    return { message: `${lead}: ${fact.in} had ${asCode(fact.lines)} on ${lines}, and now has it on ${count}`, repair };
  }
  const { came, went } = turnoverOf(now);
  const sides = [
    ...(came.length > 0 ? [`new: ${listed(came, 12)}`] : []),
    ...(went.length > 0 ? [`gone: ${listed(went, 12)}`] : []),
  ];
  return {
    message: `${lead}: ${fact.paths} matched ${amount(fact.count, 'path')}, and now matches ${count === fact.count ? 'others' : count}`,
    evidence: sides.map((text) => ({ text })),
    repair,
  };
}

/**
 * For a witness that counts the members of a list: whether the passage names those of today, and none that has gone.
 * Someone may have mended the list around the quoted words, or one member may have replaced another.
 * Undefined if the statement gives the number, or the passage does not name the members.
 */
export function listsMembers({ document, start, entry }: Claim, now: Now): boolean | undefined {
  const passage = passageAt(document, start);
  const { came, went } = turnoverOf(now);
  if (!('paths' in now.fact) || !passage || came.length + went.length === 0) return undefined;
  if (findQuote(entry.quote, String(now.fact.count))) return undefined;
  const { file } = document.markdown;
  const lines = file.slice(passage).toLowerCase().split('\n');
  const quoteAt = file.position(start).line - passage.line;
  const newcomers = new Set(came);
  const stayed = membersOf(now, now.found).filter((member) => !newcomers.has(member));
  // A newcomer has to be written as the others are: `cart.py` is not named by the word "cart" if they have their endings.
  for (const spell of [(name: string): string => name, stemOf]) {
    const linesWith = (member: string): number[] => {
      const name = spell(member.split('/')[0] ?? '').toLowerCase();
      return lines.flatMap((line, at) => (findQuote(line, name) ? [at] : []));
    };
    if (stayed.length === 0 || stayed.some((member) => linesWith(member).length === 0)) continue;
    // Another branch of the same tree may have the same name, so only the lines beside the other members count.
    const places = stayed.map(
      (member) => linesWith(member).sort((a, b) => Math.abs(a - quoteAt) - Math.abs(b - quoteAt))[0] ?? quoteAt,
    );
    const reach = LINES_PER_MEMBER * (came.length + went.length);
    const [first, last] = [Math.min(quoteAt, ...places) - reach, Math.max(quoteAt, ...places) + reach];
    const isListed = (member: string): boolean => linesWith(member).some((at) => first <= at && at <= last);
    return came.every(isListed) && !went.some(isListed);
  }
  return undefined;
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
  if (!span || claim.entry.repeated || findQuote(words, from, span.end)) return undefined;
  return { text: words.slice(0, span.start) + to + words.slice(span.end), basis: 'likely' };
}
