import type { CheckContext } from '../../../core/check.ts';
import { groupBy, uniqueBy } from '../../../core/collections.ts';
import type { Finding } from '../../../core/finding.ts';
import type { Document } from '../../../documents/document.ts';
import { scopeTest } from '../../../documents/scope.ts';
import { isShown, isUntruth } from '../checks/untruth.ts';
import { alwaysLoaded, isReviewable } from '../coverage.ts';
import { ledgerPathOf } from '../ledger/folder.ts';
import { type Reviews, twinKeyOf } from '../ledger/reviews.ts';
import { fingerprintOf, type Passage, passagesOf, sectionOf } from '../passages.ts';

export interface Due extends Passage {
  why: 'broken-witness' | 'changed' | 'never-read';
  /** What `check` reports in it. */
  findings: Finding[];
}

export interface Queue {
  /** In the order in which to read them. */
  chosen: Due[];
  /** Due too, and beyond the budget. */
  left: Due[];
  /** Every passage that an answer may be about. */
  all: Passage[];
}

const KINDS: Document['kind'][] = [
  'instructions',
  'import',
  'rule',
  'command',
  'skill',
  'subagent',
  'memory',
  'other',
  'reading',
];
/** For the first review of a project in which nothing loads at every start. */
const FALLBACK_BUDGET = 8000;

/**
 * Without a budget: the files that the user named, or else those that load at every start, and what has changed in
 * files that were reviewed before. So a second review of an unchanged project reads nothing.
 */
export async function queueOf(
  context: CheckContext,
  reviews: Reviews,
  findings: Finding[],
  budget: number | undefined,
): Promise<Queue> {
  const isInScope = scopeTest(context);
  const damaged = new Set(reviews.problems.map(({ file }) => file));
  const documents = reviews.documents.filter(
    (one) => one.names.some(isInScope) && isReviewable(context, one) && !damaged.has(ledgerPathOf(one.path)),
  );
  const loaded = new Set(await alwaysLoaded(context, documents));
  const byFile = groupBy(findings, ({ file }) => file);
  const due = await Promise.all(documents.map((one) => dueIn(context, reviews, one, byFile.get(one.path) ?? [])));
  const rankOf = ({ why, document, findings }: Due): number =>
    why === 'broken-witness'
      ? 0
      : loaded.has(document)
        ? 1
        : findings.length > 0
          ? 2
          : 3 + KINDS.indexOf(document.kind);
  const ordered = withoutTwins(due.flat().sort((a, b) => rankOf(a) - rankOf(b)));

  const isUsual = ({ document, why }: Due): boolean => loaded.has(document) || why !== 'never-read';
  const fallback = loaded.size === 0 && reviews.ledgers.length === 0 ? FALLBACK_BUDGET : undefined;
  const most = budget ?? (context.scope.paths.length > 0 ? Infinity : fallback);
  const chosen = new Set(most === undefined ? ordered.filter(isUsual) : within(most, ordered));
  return { chosen: [...chosen], left: ordered.filter((one) => !chosen.has(one)), all: documents.flatMap(passagesOf) };
}

async function dueIn(context: CheckContext, reviews: Reviews, document: Document, all: Finding[]): Promise<Due[]> {
  const statements = reviews.statementsIn(document);
  const untruths = statements.filter(isUntruth);
  const areShown = await Promise.all(untruths.map((one) => isShown(context, one)));
  const { file } = document.markdown;
  const refuted = untruths.map(({ start }) => file.position(start));
  const isRefuted = ({ line, column }: Finding): boolean =>
    refuted.some((place) => place.line === line && place.column === column);
  return passagesOf(document).flatMap((passage): Due[] => {
    const { start, end, line, lastLine, blocks } = passage;
    const findings = all.filter((finding) => line <= finding.line && finding.line <= lastLine);
    const isBroken = findings.some((one) => one.check === 'stale-statement' && !isRefuted(one));
    // With other facts the statement may be true again, or false in another way.
    const hasLapsed = untruths.some((one, at) => !areShown[at] && start <= one.start && one.start < end);
    const read = blocks.filter((block) => reviews.isRead(document, block)).length;
    if (read === blocks.length && !isBroken && !hasLapsed) return [];
    return [{ ...passage, findings, why: isBroken ? 'broken-witness' : read > 0 ? 'changed' : 'never-read' }];
  });
}

/** One reading serves a passage that twins share. Under other headings, equal text speaks of something else. */
function withoutTwins(passages: Due[]): Due[] {
  const keyOf = ({ document: { markdown }, document, blocks }: Due): string =>
    [twinKeyOf(document), ...blocks.flatMap((one) => [fingerprintOf(markdown)(one), sectionOf(markdown, one)])].join();
  return uniqueBy(passages, keyOf);
}

/** A passage that is too long for what is left does not hold up the shorter ones after it. */
function within(budget: number, passages: Due[]): Due[] {
  let room = budget;
  return passages.filter(({ tokens }) => {
    const fits = tokens <= room;
    if (fits) room -= tokens;
    return fits;
  });
}
