import type { Files } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import { joinPath } from '../../../core/paths.ts';
import type { Premise } from '../../../core/plan/plan.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { quoted } from '../../../core/text/quoting.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { Reader } from '../../../documents/reader.ts';
import { leadingDay } from '../../../formats/dates.ts';
import { comparable, isSameSection, liveText, readAgentsFile } from '../../../formats/harness-md/agents-md.ts';
import type { Harness } from '../../../formats/harness-md/harness.ts';
import { type Claim, readPromoted } from '../format/promoted-line.ts';
import { everyEntry, promotedLine, type Reflection } from './log.ts';
import { isOnlyNegated } from './negation.ts';

/** Whether a Promoted line is true of the tree as it is now. */
export type Verification =
  { holds: true; proof: string; premises: Premise[]; isConstraint?: boolean } | { holds: false; reason: string };

const refuse = (reason: string): Verification => ({ holds: false, reason });

/** Undefined for an entry without a Promoted line. */
export async function verifyPromotion(context: Files, entry: Reflection): Promise<Verification | undefined> {
  const line = promotedLine(entry.main);
  if (!line) return undefined;
  // Many entries make the same claim, and only a claim about another entry depends on who makes it.
  const target =
    /superseded/i.test(line.value) || !leadingDay(line.value) ? undefined : line.value.replace(/^.*?(?=→|->)/, '');
  const known = verdictsByTarget(context);
  const verdict = (target && known.get(target)) || verifyLine(context, entry, line.value);
  if (target) known.set(target, verdict);
  return verdict;
}

const verdictsByTarget = memo((_: Files) => new Map<string, Promise<Verification | undefined>>());

async function verifyLine(context: Files, entry: Reflection, value: string): Promise<Verification | undefined> {
  const readings = readPromoted(value);
  if (typeof readings === 'string') return refuse(readings);
  const verdicts = await Promise.all(
    readings.map(async (claims) => allOf(await Promise.all(claims.map((claim) => verifyClaim(context, entry, claim))))),
  );
  return verdicts.find(({ holds }) => holds) ?? verdicts[0];
}

function allOf(verdicts: Verification[]): Verification {
  const held = verdicts.filter((verdict) => verdict.holds);
  return (
    verdicts.find(({ holds }) => !holds) ?? {
      holds: true,
      proof: held.map(({ proof }) => proof).join('; '),
      premises: held.flatMap(({ premises }) => premises),
      isConstraint: held.some(({ isConstraint }) => isConstraint),
    }
  );
}

async function verifyClaim(context: Files, entry: Reflection, claim: Claim): Promise<Verification> {
  if (claim.kind === 'closed') return { holds: true, proof: 'it was closed without promotion', premises: [] };
  if (claim.kind === 'quote') return verifyQuote(context, claim);
  if (claim.kind === 'constraint') return verifyConstraint(await harnessOf(context, new Reader(context)), claim.names);
  const others = ((await countsByDate(context)).get(claim.date) ?? 0) - Number(entry.date === claim.date);
  return others > 0
    ? { holds: true, proof: `an entry of ${claim.date} supersedes it`, premises: [] }
    : refuse(`no other entry has the date ${claim.date}`);
}

const countsByDate = memo(async (context: Files): Promise<Map<string | undefined, number>> => {
  const counts = new Map<string | undefined, number>();
  for (const { date } of await everyEntry(context)) counts.set(date, (counts.get(date) ?? 0) + 1);
  return counts;
});

const itemsByName = memo(
  ({ items }: Harness) =>
    // Of items with one name, a live constraint comes last and so counts.
    new Map(
      items
        .toSorted((a, b) => Number(a.isLive && a.kind === 'constraint') - Number(b.isLive && b.kind === 'constraint'))
        .flatMap((item) =>
          [item.name, ...(item.id ? [`${item.id}: ${item.name}`] : [])].map(
            (name) => [comparable(name), item] as const,
          ),
        ),
    ),
);

function verifyConstraint(harness: Harness | undefined, names: string[]): Verification {
  const [name = ''] = names;
  if (comparable(name) === '') return refuse('it names no constraint');
  if (!harness) return refuse('there is no HARNESS.md that can be read');
  const { path } = harness.file;
  const item = names.map((one) => itemsByName(harness).get(comparable(one))).find(Boolean);
  if (!item) return refuse(`${path} has no constraint named ${quoted(name)}`);
  if (!item.isLive) return refuse(`${quoted(item.name)} is commented out in ${path}`);
  if (item.kind === 'rule') return refuse(`${quoted(item.name)} is a GC rule, not a constraint`);
  return {
    holds: true,
    proof: `${path} has the constraint ${quoted(item.name)}`,
    premises: [{ path, state: 'content' }],
    isConstraint: true,
  };
}

export const comparableLiveText = memo((file: TextFile): string => comparable(liveText(file.text)));
const lessonsOf = memo((file: TextFile) =>
  readAgentsFile(file).lessons.map(({ section, text }) => ({ section, text: comparable(text) })),
);

async function verifyQuote(
  context: Files,
  { file: written, quote, section }: Extract<Claim, { kind: 'quote' }>,
): Promise<Verification> {
  const sought = comparable(quote);
  if (!/[\p{L}\d]/u.test(sought)) return refuse('its quote is empty');
  const reader = new Reader(context);
  if (/(?:^|\/)HARNESS\.md$/i.test(written)) {
    const harness = await harnessOf(context, reader);
    if (!harness || itemsByName(harness).has(sought)) return verifyConstraint(harness, [quote]);
    return findQuote(harness.file, quote, undefined);
  }
  const path = /^[~/]/.test(written) ? undefined : joinPath('', written);
  if (path === undefined || locate(context.snapshot, path)?.kind === 'unknown')
    return refuse(`${written} is outside the project`);
  if (/(?:^|\/)reflection(?:_log\.md$|s\/)/i.test(path)) return refuse(`${written} is part of the log itself`);
  const file = await reader.text(path);
  if (!file) return refuse(reader.problems[0]?.message.replace(/\.$/, '') ?? `there is no ${path}`);
  const verdict = findQuote(file, quote, section);
  // A lesson and the constraint that enforces it often have one name.
  return verdict.holds
    ? { ...verdict, isConstraint: verifyConstraint(await harnessOf(context, reader), [quote]).holds }
    : verdict;
}

function findQuote(file: TextFile, quote: string, section: string | undefined): Verification {
  const { path } = file;
  const sought = comparable(quote);
  if (!comparableLiveText(file).includes(sought)) {
    return refuse(
      `${path} ${comparable(file.text).includes(sought) ? 'has only in a comment' : 'does not have'} ${quoted(quote)}`,
    );
  }
  if (isOnlyNegated(file, sought)) return refuse(`${path} has ${quoted(quote)} only as part of a ban or a denial`);
  const actual = section && lessonsOf(file).find(({ text }) => text.includes(sought))?.section;
  const remark = section && actual && !isSameSection(actual, section) ? `, under ${actual} and not ${section}` : '';
  return { holds: true, proof: `${path} has ${quoted(quote)}${remark}`, premises: [{ path, state: 'content' }] };
}
