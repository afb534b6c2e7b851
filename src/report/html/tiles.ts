import { reviewedInAll } from '../../core/figures.ts';
import type { Finding, Severity } from '../../core/finding.ts';
import { countOf, fixesOf, reviewedShare } from '../wording.ts';
import { filterAddress } from './filters.ts';
import type { Health } from './health.ts';
import { command, type Tile } from './layout.ts';
import type { Content } from './markup.ts';
import { changeOf, isIncomplete, pluralOf, pointsOf, severitiesIn } from './trend.ts';

const LONGEST_IN_TILE = 40;
const MEANINGS: Record<Severity, string> = { error: 'proven', warning: 'likely', info: 'worth a look' };

/** The count of one severity, as on both pages. It leads to those findings in the list that `listId` names. */
export function severityTile(findings: Finding[], severity: Severity, listId: string, details: Content[]): Tile {
  const value = countOf(findings, severity);
  const href = value > 0 ? filterAddress('severity', severity) : listId;
  return { label: pluralOf(severity), value, href, tone: value > 0 ? severity : undefined, details };
}

export function tilesOf(health: Health): Tile[] {
  const { report, base, unselected, loads, reviewed } = health;
  const points = pointsOf(health);
  const detailsOf = (severity: Severity): Content[] => {
    const meaning = MEANINGS[severity];
    if (isIncomplete(health)) return ['at least: a check failed'];
    if (report.checks.every(({ status }) => status === 'skipped')) return ['nothing was checked'];
    if (base) return [meaning, `new since ${base.id.slice(0, 7)}`];
    const change = changeOf(points, ({ findings }) => countOf(findings, severity));
    return [unselected.length > 0 ? `${meaning}, in what was selected` : meaning, change];
  };
  const [dearest] = 'rows' in loads ? loads.rows : [];
  const tiles = severitiesIn([report]).map((severity) =>
    severityTile(report.findings, severity, 'findings', detailsOf(severity)),
  );
  tiles.push(safeTile(health));
  if (dearest) {
    const change = changeOf(points, ({ tokens }) => tokens[dearest.host] ?? 0);
    tiles.push({
      label: 'Tokens at start',
      value: dearest.tokens,
      href: 'loads',
      details: [`in ${dearest.name}`, change],
    });
  }
  if ('rows' in reviewed) {
    const value = reviewedShare(reviewedInAll(reviewed.rows));
    tiles.push({ label: 'Reviewed', value, href: 'reviewed', details: ['of the text that always loads'] });
  }
  return tiles;
}

function safeTile({ report, commands: { safeFixes } }: Health): Tile {
  const [label, value] = ['Safe fixes', fixesOf(report.findings, 'safe').length];
  if (value === 0) {
    const offers = fixesOf(report.findings, 'review').length;
    return { label, value, href: 'findings', details: [offers > 0 && `${offers} to review`] };
  }
  const details =
    safeFixes.length === 0
      ? ['at that commit']
      : safeFixes.length === 1
        ? safeFixes.map(command)
        : [`the ${safeFixes.length} commands below apply them`];
  const isWide = safeFixes.length === 1 && safeFixes.join('').length > LONGEST_IN_TILE;
  return { label, value, href: filterAddress('fix', 'safe'), details, isWide };
}
