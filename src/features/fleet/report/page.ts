import { bar, bars } from '../../../report/html/charts.ts';
import { facetOf, filterAddress, filterable } from '../../../report/html/filters.ts';
import { absent, badge, page, type Tile, table, tableBehind } from '../../../report/html/layout.ts';
import { type Content, figure, html } from '../../../report/html/markup.ts';
import { severityTile } from '../../../report/html/tiles.ts';
import { severitiesIn } from '../../../report/html/trend.ts';
import { unlistedPhrases, unselectedPhrases } from '../../../report/selection.ts';
import { countOf } from '../../../report/wording.ts';
import type { CheckTally, DriftedCopy, FleetReport } from '../result.ts';
import { cleanWordOf, PAGE_SIZE, ranking, statusOf } from './ranking.ts';
import { repositoriesCounted, spreadOf } from './text.ts';

const MOST_PLACES = 20;

/** `pageCommand` writes the page of one repository, with the fleet's own flags. */
export function renderFleetPage(fleet: FleetReport, pageCommand: (commit: string) => string): string {
  const { repositories, findingsByCheck, copies, selection, now } = fleet;
  const failed = repositories.filter(({ status }) => status === 'failed');
  return page({
    title: `A fleet of ${repositoriesCounted(repositories.length)}`,
    subtitle: `${now.toJSON().slice(0, 10)} · the last commit of each`,
    tiles: tilesOf(fleet),
    leftOut: [...unselectedPhrases(selection), ...unlistedPhrases(repositories.map(({ report }) => report))],
    chapters: [
      {
        id: 'repositories',
        label: 'Repositories',
        title: 'Repositories, the worst first',
        body: ranking(fleet, pageCommand),
      },
      {
        id: 'checks',
        label: 'Checks',
        title: 'The commonest findings',
        body: checksChart(findingsByCheck, repositories.length),
      },
      { id: 'copies', label: 'Copies', title: 'Copied, and drifted apart', body: copiesList(copies) },
      ...(failed.length > 0
        ? [
            {
              id: 'failed',
              label: 'Failed',
              title: 'Not checked in full',
              body: failed.map(
                ({ source, reason }) => html`<p><b>${source}</b><span class="detail">${reason}</span></p>`,
              ),
            },
          ]
        : []),
    ],
  });
}

function tilesOf(fleet: FleetReport): Tile[] {
  const { repositories } = fleet;
  const reports = repositories.map(({ report }) => report);
  const findings = reports.flatMap((report) => report.findings);
  const having = (status: string): number => repositories.filter((one) => statusOf(one, fleet) === status).length;
  const statusTile = (label: string, status: string, tone: Tile['tone'], details: Content[]): Tile => {
    const value = having(status);
    const href = value > 0 ? filterAddress('status', status) : 'repositories';
    return { label, value, href, tone: value > 0 ? tone : undefined, details };
  };
  const [clean, empty] = [cleanWordOf(fleet), having('nothing to check')];
  const more = empty > 0 && `${figure(empty)} more with nothing to check`;
  return [
    ...severitiesIn(reports).map((severity) =>
      severityTile(findings, severity, 'repositories', [
        `in ${repositoriesCounted(reports.filter((report) => countOf(report.findings, severity) > 0).length)}`,
        having('failed') > 0 && 'at least, since some failed',
      ]),
    ),
    clean === 'passed'
      ? statusTile('Passed', clean, 'good', ['with no finding to list', more])
      : statusTile('None found', clean, undefined, ['by the selected checks', more]),
    statusTile('Failed', 'failed', 'error', ['not checked in full']),
  ];
}

function checksChart(findingsByCheck: CheckTally[], total: number): Content {
  if (findingsByCheck.length === 0) return absent('The checks that ran found nothing to list.');
  return [
    html`<p class="muted">By how many of the repositories have each.</p>`,
    bars(
      findingsByCheck.map(({ check, summary, repositories }) => ({
        label: html`<a href="#${filterAddress('check', check)}">${check}</a><small>${summary.replaceAll('`', '')}</small>`,
        cells: [[bar([{ value: repositories, tone: 'accent' }], total), `${figure(repositories)} of ${figure(total)}`]],
      })),
    ),
    tableBehind(
      'Findings by check',
      ['Check', 'Repositories', 'Findings'],
      findingsByCheck.map(({ check, repositories, findings }) => [check, repositories, findings]),
    ),
  ];
}

function copiesList(copies: DriftedCopy[]): Content {
  if (copies.length === 0)
    return absent('No skill, rule, command or subagent stands in two of these repositories in different versions.');
  const items = copies.map((copy) => {
    const rows = copy.versions.map(({ date, likeness, places }, at) => [
      html`${places.slice(0, MOST_PLACES).map(({ source, file }) => html`${source}<small>${file}</small>`)}${places.length > MOST_PLACES && `and ${places.length - MOST_PLACES} more`}`,
      html`<time>${date.slice(0, 10)}</time>`,
      at === 0 ? badge('newest', 'good') : `about ${likeness}% alike`,
    ]);
    return html`<details class="file" data-item data-kind="${copy.kind}"><summary data-text><b>${copy.name}</b> <span class="muted">${copy.kind} · ${spreadOf(copy)}</span></summary>${table(`Versions of ${copy.name}`, ['Where', 'Since', 'Version'], rows)}</details>\n`;
  });
  return [
    html`<p class="muted">These have one name and share much of their text, but are no longer the same. A change to one has not reached the others.</p>`,
    filterable(
      {
        key: 'copy',
        nouns: ['copies'],
        pageSize: PAGE_SIZE,
        facets: [
          facetOf(
            'kind',
            'Kind',
            copies.map(({ kind }) => kind),
            false,
          ),
        ],
      },
      items,
    ),
  ];
}
