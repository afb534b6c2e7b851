// Consolidation is a fix with checks of its own: those of memory, turned on the log, with fixes that only it offers.

import { staleCommand } from '../../claims/checks/stale-command.ts';
import { stalePath } from '../../claims/checks/stale-path.ts';
import { staleSymbol } from '../../claims/checks/stale-symbol.ts';
import type { Check, CheckContext } from '../../core/check.ts';
import { UserError } from '../../core/errors.ts';
import type { Fix, Observation } from '../../core/finding.ts';
import { Reader } from '../../documents/reader.ts';
import { agedReflection } from './checks/aged-reflection.ts';
import { contradictedMemory, contradictions } from './checks/contradicted-memory.ts';
import { duplicateMemory } from './checks/duplicate-memory.ts';
import { memoryIndex } from './checks/memory-index.ts';
import { describeTheme, recurringSurprise, remedyOf, uncoveredThemes } from './checks/recurring-surprise.ts';
import { covers, standingTextOf } from './learning/standing-text.ts';
import { agedEntries, describeAged, TWO_QUARTERS } from './reflections/aged.ts';
import { duplicateReflections, repeatsOf } from './reflections/duplicates.ts';
import { nameOfEntry, promotedLine, type Reflection } from './reflections/log.ts';
import { archivalOf, BY_CURATOR } from './reflections/moves.ts';
import { logOutcome, placeOfEntry } from './reflections/outcome.ts';
import { outdatedEntries } from './reflections/outdated.ts';
import { DEFAULT_SECTION, promotionOf } from './reflections/promote.ts';
import { newTopics, topicIndexOf } from './reflections/topic-index.ts';

export function consolidationChecks(isSession: boolean): Check[] {
  const session = [
    onLog(duplicateMemory, duplicateReflections),
    onLog(contradictedMemory, (context) => contradictions(context, true)),
    topicCheck,
  ];
  if (isSession) return session;
  const references = [stalePath, staleCommand, staleSymbol].map((check) =>
    onLog(check, (context) => outdated(context, check)),
  );
  return [...session, ...references, onLog(recurringSurprise, patterns), onLog(agedReflection, aged)];
}

function onLog(check: Check, find: (context: CheckContext) => Promise<Observation[]>): Check {
  return { ...check, find: (context) => logOutcome(context, () => find(context)) };
}

const topicCheck: Check = {
  ...memoryIndex,
  async find(context) {
    const reader = new Reader(context);
    const file = await topicIndexOf(context, reader);
    const outcome = await logOutcome(context, async () => (reader.problems.length > 0 ? [] : newTopics(context, file)));
    return { ...outcome, problems: [...(outcome.problems ?? []), ...reader.problems] };
  },
};

/** All fixes that remove one entry are made identical, or picking two of them would archive it twice. */
async function pruning(context: CheckContext, entry: Reflection): Promise<Fix | undefined> {
  return (await repeatsOf(context)).has(entry) ? undefined : archivalOf(context, entry, BY_CURATOR, 'review');
}

async function outdated(context: CheckContext, check: Check): Promise<Observation[]> {
  const found = [...(await outdatedEntries(context, check))].flatMap(([entry, [first, ...more]]) =>
    first ? { entry, first, more } : [],
  );
  return Promise.all(
    found.map(async ({ entry, first, more }) => ({
      severity: 'warning',
      ...placeOfEntry(entry),
      subject: first.subject,
      message: `${nameOfEntry(entry)} is out of date: ${first.message}`,
      evidence: [...first.evidence, ...more.map(({ message }) => ({ text: `also, ${message}` }))],
      fix: await pruning(context, entry),
    })),
  );
}

/** Themes that have reached neither a constraint nor `AGENTS.md`. */
async function patterns(context: CheckContext): Promise<Observation[]> {
  const lessons = (await standingTextOf(context)).filter(({ kind }) => kind === 'lesson');
  const open = (await uncoveredThemes(context)).filter(
    ({ points, terms }) =>
      !points.some(({ entry }) => promotedLine(entry.main)) && !lessons.some((one) => covers(one, terms)),
  );
  const found = open.map(async (theme) => {
    const [observation, lesson] = [describeTheme(theme), remedyOf(theme)];
    const entry = theme.points.findLast((point) => !point.entry.isArchived)?.entry;
    const promotion = entry && lesson ? promotionOf(context, entry, lesson, DEFAULT_SECTION) : undefined;
    const fix = await promotion?.catch((error: unknown) =>
      error instanceof UserError ? undefined : Promise.reject(error),
    );
    return observation ? [{ ...observation, fix }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function aged(context: CheckContext): Promise<Observation[]> {
  return Promise.all(
    (await agedEntries(context, TWO_QUARTERS)).map(async (one) => ({
      ...describeAged(one),
      fix: await pruning(context, one.entry),
    })),
  );
}
