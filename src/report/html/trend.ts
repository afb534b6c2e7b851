// The findings over time. The last point is the page's own list, so the two cannot disagree.

import { unique } from '../../core/collections.ts';
import type { Commit, Severity } from '../../core/finding.ts';
import { endOfDay } from '../../core/time.ts';
import { countOf, dayOf } from '../wording.ts';
import { type Column, columns, legend } from './charts.ts';
import type { Health, PastPoint } from './health.ts';
import { absent, tableBehind } from './layout.ts';
import { type Content, figure, html, type Markup } from './markup.ts';

/** The files of today have no commit. */
export type Point = Omit<PastPoint, 'commit'> & { commit: Commit | undefined; day: string };

const PLURALS: Record<Severity, string> = { error: 'Errors', warning: 'Warnings', info: 'Info' };

/** Oldest first, and the present last. */
export function pointsOf({ past, report, loads, commit, isOfCommit }: Health): Point[] {
  const hosts = 'rows' in loads ? loads.rows : [];
  // Nobody's own files are in a commit, so every point has those of today.
  const withPersonal = ({ tokens }: PastPoint): Point['tokens'] =>
    Object.fromEntries(hosts.map(({ host, personalTokens }) => [host, (tokens[host] ?? 0) + personalTokens]));
  const own = isOfCommit ? commit : undefined;
  return [
    ...('rows' in past ? past.rows : []).map((point) => ({
      ...point,
      day: dayOf(point.commit),
      tokens: withPersonal(point),
    })),
    {
      commit: own,
      day: own ? dayOf(own) : endOfDay(report.now).toJSON().slice(0, 10),
      findings: report.findings,
      references: report.referencesChecked,
      tokens: Object.fromEntries(hosts.map(({ host, tokens }) => [host, tokens])),
    },
  ];
}

export function severitiesIn(points: Pick<Point, 'findings'>[]): Severity[] {
  return points.some(({ findings }) => countOf(findings, 'info') > 0)
    ? ['error', 'warning', 'info']
    : ['error', 'warning'];
}

export function pluralOf(severity: Severity): string {
  return PLURALS[severity];
}

/** How a figure has changed since the last earlier point. Less is better. */
export function changeOf(points: Point[], measure: (point: Point) => number): Markup | undefined {
  const [before, now] = points.slice(-2);
  if (!before || !now) return undefined;
  const change = measure(now) - measure(before);
  const since = html`since <time>${before.day}</time>`;
  if (change === 0) return html`unchanged ${since}`;
  return html`<b class="${change > 0 ? 'error' : 'good'}">${change > 0 ? '▲' : '▼'} ${figure(Math.abs(change))} ${change > 0 ? 'more' : 'fewer'}</b> ${since}`;
}

/** Commits of one day are told apart by their ids. */
export function columnsOf(points: Point[], partsOf: (point: Point) => Column['parts']): Column[] {
  return points.map((point) => {
    const { commit, day } = point;
    const [date, parts] = [new Date(day), partsOf(point)];
    if (!commit || Number.isNaN(date.getTime())) return { label: commit ? '?' : 'now', caption: '', parts };
    const isShared = points.some((other) => other !== point && other.commit && other.day === day);
    const label = date.toLocaleDateString('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' });
    return { label, caption: isShared ? commit.id.slice(0, 5) : day.slice(0, 4), parts };
  });
}

export function commitCell({ commit }: Point): Content {
  return commit ? html`<code>${commit.id.slice(0, 7)}</code> ${commit.subject}` : 'now';
}

export function trendBody(health: Health): Content {
  const { past, base } = health;
  if ('absence' in past) return absent(past.absence);
  if (health.report.checks.length === 0) return absent('No check ran, so there is nothing to compare.');
  const points = pointsOf(health).filter(({ commit }) => !base || !commit || commit.id === base.id);
  const severities = severitiesIn(points);
  const countsAt = ({ findings }: Point): number[] => severities.map((severity) => countOf(findings, severity));
  const drawn = columnsOf(points, ({ findings }) =>
    severities.map((tone) => ({ tone, value: countOf(findings, tone) })),
  );
  return [
    base
      ? html`<p class="muted">Only what is new since <code>${base.id.slice(0, 7)}</code> is counted, so that commit has none. A page of the whole project has the whole trend.</p>`
      : html`<p class="muted">What the same checks find at earlier commits. The last column is the list above.</p>`,
    points.some(({ findings }) => findings.length > 0)
      ? [
          legend(severities.map((severity) => [severity, pluralOf(severity).toLowerCase()])),
          columns('Findings over time', drawn),
        ]
      : absent(
          `There is no finding now, and none at the earlier commits that were checked, back to ${points[0]?.day}.`,
        ),
    isIncomplete(health)
      ? html`<p class="note">A check failed, so the last column may be too low.</p>`
      : !base && changesByCheck(points),
    past.note !== undefined && html`<p class="muted">${past.note}</p>`,
    tableBehind(
      'Findings over time',
      ['Day', ...severities.map(pluralOf), 'References', 'Commit'],
      points.map((point) => [
        point.day,
        ...countsAt(point),
        base && point.commit ? '' : point.references,
        commitCell(point),
      ]),
    ),
  ];
}

export function isIncomplete({ report }: Health): boolean {
  return report.checks.some(({ status }) => status === 'failed');
}

/** A sum that stays level can hide that one kind was mended and another broke. */
function changesByCheck(points: Point[]): Content {
  const [before, now] = points.slice(-2);
  if (!before || !now) return undefined;
  const countAt = ({ findings }: Point, id: string): number => findings.filter(({ check }) => check === id).length;
  const changes = unique([...now.findings, ...before.findings].map(({ check }) => check))
    .map((id) => ({ id, change: countAt(now, id) - countAt(before, id) }))
    .filter(({ change }) => change !== 0)
    .sort((a, b) => b.change - a.change)
    .map(({ id, change }) => `${id} ${change > 0 ? '+' : '−'}${figure(Math.abs(change))}`);
  return changes.length > 0 && html`<p>Since <time>${before.day}</time>: ${changes.join(', ')}.</p>`;
}
