// The table of a fleet's page: a row for each repository, which opens to its findings.

import { groupBy } from '../../../core/collections.ts';
import type { Finding, Severity } from '../../../core/finding.ts';
import { withheldIfUnsafe } from '../../../core/secrets/unknown.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { bar } from '../../../report/html/charts.ts';
import { facetOf, filterable, findingAttributes, findingFacets } from '../../../report/html/filters.ts';
import { findingText } from '../../../report/html/findings.ts';
import { badge, command } from '../../../report/html/layout.ts';
import { type Content, figure, html, type Markup } from '../../../report/html/markup.ts';
import { pluralOf, severitiesIn } from '../../../report/html/trend.ts';
import { bySeverity } from '../../../report/order.ts';
import { switchedOffIn, unselectedPhrases } from '../../../report/selection.ts';
import { countOf, fixesOf, setAsidePhrases, talliesOf } from '../../../report/wording.ts';
import type { FleetReport, RepositoryResult } from '../result.ts';
import { isEmpty, notesOf, ranked } from './text.ts';

/** Keeps the page of a large fleet light. */
const MOST_FINDINGS = 10_000;
export const PAGE_SIZE = 20;

/** A repository has passed only if every usual check was run on it. */
export function cleanWordOf({ selection }: FleetReport): string {
  return unselectedPhrases(selection).length > 0 ? 'none found' : 'passed';
}

/** The one word that its badge, the filter and the tiles go by. */
export function statusOf(repository: RepositoryResult, fleet: FleetReport): string {
  if (isEmpty(repository)) return 'nothing to check';
  return repository.status === 'passed' ? cleanWordOf(fleet) : repository.status;
}

export function ranking(fleet: FleetReport, pageCommand: (commit: string) => string): Content {
  const reports = fleet.repositories.map(({ report }) => report);
  const lengths = reports.map(({ findings }) => findings.length);
  const [mostEach, longest] = [mostEachOf(lengths), lengths.reduce((a, b) => Math.max(a, b), 1)];
  const severities = severitiesIn(reports);
  const entries = ranked(fleet.repositories).map((repository) => ({
    repository,
    status: statusOf(repository, fleet),
    shown: firstOf(repository.report.findings, mostEach),
  }));
  const rows = entries.map(({ repository, status, shown }) => {
    const { source, report, commit } = repository;
    const { findings, filesChecked } = report;
    const parts = severities.map((tone) => ({ tone, value: countOf(findings, tone) }));
    const count = (value: number, isExtra = false): Markup =>
      html`<td class="number ${isExtra && 'extra'}">${commit === undefined ? '–' : figure(value)}</td>`;
    const opened =
      commit !== undefined &&
      findings.length > 0 &&
      html`<tr class="opened"><td colspan="${severities.length + 4}">${findingsOf(repository, shown)}<p class="muted">For its own page, run in a clone: ${command(pageCommand(commit.slice(0, 12)))}</p></td></tr>`;
    return html`<tbody data-item data-status="${status}" data-repository="${source}"><tr><th scope="row">${repositoryCell(repository, status)}</th>${parts.map(({ value }) => count(value))}<td class="extra share">${bar(parts, longest)}</td>${count(fixesOf(findings, 'safe').length, true)}${count(filesChecked, true)}</tr>${opened}</tbody>\n`;
  });
  const listedFindings = entries.flatMap(({ shown }) => shown);
  const facets = [
    facetOf(
      'repository',
      'Repository',
      entries.map(({ repository }) => repository.source),
      false,
    ),
    ...findingFacets(listedFindings),
    facetOf(
      'status',
      'Status',
      entries.map(({ status }) => status),
    ),
  ];
  const head = (severity: Severity): Markup => html`<th scope="col" class="number">${pluralOf(severity)}</th>`;
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return [
    listedFindings.length < total &&
      html`<p class="note">The figures count all ${figure(total)} findings. To stay light, the page lists ${figure(listedFindings.length)} of them, and the filters see only those.</p>`,
    filterable(
      { key: 'q', nouns: ['repositories', 'findings'], pageSize: PAGE_SIZE, facets },
      html`<table class="ranking"><thead><tr><th scope="col">Repository</th>${severities.map(head)}<td class="extra"></td><th scope="col" class="number extra">Safe fixes</th><th scope="col" class="number extra">Files</th></tr></thead>\n${rows}</table>`,
    ),
    notesOf(fleet).map((note) => html`<p class="note">${note}</p>`),
  ];
}

/** The cut that lets the page hold most. What a short list does not need goes to the long ones. */
function mostEachOf(lengths: number[]): number {
  let room = MOST_FINDINGS;
  for (const [at, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(room / (lengths.length - at));
    if (length > share) return share;
    room -= length;
  }
  return Number.POSITIVE_INFINITY;
}

/** The gravest, and one of every other kind, so that a filter finds each repository that a figure counts. */
function firstOf(findings: Finding[], most: number): Finding[] {
  const ordered = bySeverity(findings);
  const kinds = groupBy(ordered, ({ check, severity, fix }) => `${check} ${severity} ${fix?.safety}`);
  const firsts = new Set([...kinds.values()].map(([first]) => first));
  return ordered.filter((finding, at) => at < most || firsts.has(finding));
}

function repositoryCell({ source, reason, report }: RepositoryResult, status: string): Markup {
  const tone = status === 'passed' || status === 'failed' ? status : 'plain';
  const name = html`<b data-text>${source}</b> ${status !== 'findings' && badge(status, tone)}<span class="muted" data-shown></span>`;
  const off = switchedOffIn(report);
  const remarks = [reason, ...setAsidePhrases(report), off.length > 0 && `switched off: ${listed(off)}`];
  return html`${report.findings.length > 0 ? html`<details><summary>${name}</summary></details>` : name}${remarks.map((remark) => remark && html`<small>${remark}</small>`)}`;
}

/** They stand in a row of their own, which has the table's whole width. The style shows it while the row above is open. */
function findingsOf({ report }: RepositoryResult, shown: Finding[]): Content {
  const isShown = new Set(shown);
  const rest = report.findings.filter((finding) => !isShown.has(finding));
  const articleOf = (whole: Finding): Markup => {
    const finding = withheldIfUnsafe(whole);
    const fix = whole.fix?.safety === 'safe' ? ' · safe fix' : whole.fix ? ' · fix to review' : '';
    return html`<article data-part${findingAttributes(whole)}>${findingText(finding, `${finding.file}:${finding.line}${fix}`, report.now)}</article>`;
  };
  return [
    shown.map(articleOf),
    rest.length > 0 &&
      html`<p class="note">Not listed here: ${amount(rest.length, 'more finding')} (${talliesOf(rest)}).</p>`,
  ];
}
