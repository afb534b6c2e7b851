// A fleet's result as JSON and as text, and the wording that its page shares.

import { groupBy, unique } from '../../../core/collections.ts';
import { amount } from '../../../core/text/phrases.ts';
import { findingJson } from '../../../report/json.ts';
import type { Paint } from '../../../report/paint.ts';
import { printable } from '../../../report/printable.ts';
import { unselectedPhrases } from '../../../report/selection.ts';
import { tableLines } from '../../../report/table.ts';
import { noteLines, paragraphs } from '../../../report/text.ts';
import { countOf, fixesOf, gravestFirst, setAsideIn, setAsidePhrases, talliesOf } from '../../../report/wording.ts';
import type { DriftedCopy, FleetReport, RepositoryResult } from '../result.ts';

const MOST_IN_TEXT = 10;

export function fleetJson({ repositories, findingsByCheck, copies, notes }: FleetReport): object {
  const described = repositories.map(({ report, ...repository }) => {
    const { checks, findings, problems, notes, filesChecked, referencesChecked, accepted = 0, silenced = 0 } = report;
    return {
      ...repository,
      checks,
      findings: findings.map(findingJson),
      problems,
      notes,
      filesChecked,
      referencesChecked,
      accepted,
      silenced,
    };
  });
  return { notes, result: { repositories: described, findingsByCheck, copies } };
}

export function ranked(repositories: RepositoryResult[]): RepositoryResult[] {
  const failedFirst = repositories.toSorted((a, b) => Number(b.status === 'failed') - Number(a.status === 'failed'));
  return gravestFirst(failedFirst, ({ report }) => report.findings);
}

export function repositoriesCounted(count: number): string {
  return amount(count, 'repository', 'repositories');
}

/** A repository with nothing to check says so, and is not shown as passed. */
export function isEmpty({ status, report }: RepositoryResult): boolean {
  return status === 'passed' && report.filesChecked === 0;
}

export function standingOf({ status, reason, report }: RepositoryResult): string {
  if (status === 'failed') return `failed: ${reason}`;
  const standing = talliesOf(report.findings) || (report.filesChecked > 0 ? 'passed' : 'nothing to check');
  return [standing, ...setAsidePhrases(report)].join(', ');
}

/** The fleet's own, then each that weakens a repository's result, once for all that have it. */
export function notesOf({ notes, repositories }: FleetReport): string[] {
  const own = repositories.flatMap(({ source, report }) => report.notes.map((note) => ({ source, note })));
  const grouped = [...groupBy(own, ({ note }) => note)].map(
    ([note, [first, ...rest]]) => `${first?.source}${rest.length > 0 ? ` and ${rest.length} more` : ''}: ${note}`,
  );
  const isOff = ({ checks }: RepositoryResult['report']): boolean => checks.every(({ status }) => status === 'skipped');
  const reasons = repositories.every(({ report }) => isOff(report))
    ? unique(repositories.flatMap(({ report }) => report.checks.flatMap(({ reason }) => reason ?? [])))
    : [];
  return [
    ...notes,
    ...grouped,
    ...(reasons.length > 0 ? [`No check ran anywhere: ${reasons.slice(0, 3).join('; ')}.`] : []),
  ];
}

export function spreadOf({ versions }: DriftedCopy): string {
  const sources = unique(versions.flatMap(({ places }) => places.map(({ source }) => source)));
  return `${amount(versions.length, 'version')} in ${repositoriesCounted(sources.length)}`;
}

function fleetSentence({ repositories }: FleetReport): string {
  const having = (wanted: RepositoryResult['status']): number =>
    repositories.filter(({ status }) => status === wanted).length;
  const empty = repositories.filter(isEmpty).length;
  const tallies = Object.entries({
    passed: having('passed') - empty,
    'with nothing to check': empty,
    'with findings': having('findings'),
    failed: having('failed'),
  });
  const unchanged = repositories.filter((repository) => repository.unchanged).length;
  return [
    `${repositoriesCounted(repositories.length)}: ${tallies.flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : [])).join(', ')}`,
    talliesOf(repositories.flatMap(({ report }) => report.findings)),
    ...setAsidePhrases(setAsideIn(repositories.map(({ report }) => report))),
    unchanged > 0 && `${unchanged} unchanged since the last run`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function renderFleet(fleet: FleetReport, paint: Paint): string {
  const { repositories, findingsByCheck, copies } = fleet;
  const unselected = unselectedPhrases(fleet.selection);
  const headed = (rows: string[][]): string[] =>
    rows.length > 1 ? tableLines(rows).map((line, at) => (at === 0 ? paint('bold', line) : line)) : [];
  const more = ({ length }: unknown[]): string[] =>
    length > MOST_IN_TEXT ? [`and ${length - MOST_IN_TEXT} more`] : [];
  const cellsOf = (repository: RepositoryResult): string[] => {
    const { source, status, report, commit } = repository;
    const { findings, filesChecked } = report;
    const counts = [
      countOf(findings, 'error'),
      countOf(findings, 'warning'),
      fixesOf(findings, 'safe').length,
      filesChecked,
    ];
    return [source, isEmpty(repository) ? standingOf(repository) : status, ...(commit ? counts.map(String) : [])];
  };
  return paragraphs([
    headed([
      ['Repository', 'Status', 'Errors', 'Warnings', 'Safe fixes', 'Files'],
      ...ranked(repositories).map(cellsOf),
    ]),
    [
      ...headed([
        ['Check', 'Repositories', 'Findings'],
        ...findingsByCheck
          .slice(0, MOST_IN_TEXT)
          .map(({ check, repositories, findings }) => [check, `${repositories}`, `${findings}`]),
      ]),
      ...more(findingsByCheck),
    ],
    [
      ...headed([
        ['Copied, and drifted apart', 'Spread', 'Newest in'],
        ...copies
          .slice(0, MOST_IN_TEXT)
          .map((copy) => [`${copy.kind} ${copy.name}`, spreadOf(copy), copy.versions[0]?.places[0]?.source ?? '']),
      ]),
      ...more(copies),
    ],
    [
      ...repositories.flatMap(({ source, reason }) =>
        reason === undefined ? [] : `${paint('red', 'not checked:')} ${printable(source)}: ${printable(reason)}`,
      ),
      ...noteLines(
        [...notesOf(fleet), ...(unselected.length > 0 ? [`Left out: ${unselected.join('; ')}.`] : [])],
        paint,
      ),
    ],
    [
      paint('bold', fleetSentence(fleet)),
      ...(findingsByCheck.length > 0 ? ['To see each finding, add --format html --output fleet.html, or --json.'] : []),
    ],
  ]);
}
