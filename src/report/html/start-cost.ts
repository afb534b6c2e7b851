// What every session pays before its first word: by host, against the limits, by section and over time.

import { groupBy } from '../../core/collections.ts';
import { amount, listed } from '../../core/text/phrases.ts';
import { type BarRow, bar, bars, columns, legend, MOST_BARS, type Part } from './charts.ts';
import { findingLink } from './findings.ts';
import type { Health, JudgedLimit, Load, LoadedPart } from './health.ts';
import { absent, command, sectionBody, tableBehind } from './layout.ts';
import { type Content, figure, html } from './markup.ts';
import { columnsOf, commitCell, pointsOf } from './trend.ts';

const tokensOf = (parts: LoadedPart[]): number => parts.reduce((sum, { tokens }) => sum + tokens, 0);

export function startCostBody(health: Health): Content {
  const { loads, limits, commands } = health;
  const hasLimits = 'rows' in limits || 'rows' in loads;
  return [
    sectionBody(loads, (rows) => [
      hostsChart(rows),
      html`<h3>By section</h3>`,
      commands.trim !== undefined &&
        html`<p class="muted">${command(commands.trim)} plans which of these to move out, for an agent to read when it needs them.</p>`,
      sectionCharts(rows),
      html`<h3>Over time</h3>`,
      costOverTime(health, rows),
    ]),
    hasLimits && [html`<h3>Against the limits</h3>`, sectionBody(limits, limitsChart)],
  ];
}

/** Text, then lists. */
function stackOf(parts: LoadedPart[]): Part[] {
  return [
    { value: tokensOf(parts.filter(({ file }) => file !== undefined)), tone: 'accent' },
    { value: tokensOf(parts.filter(({ file }) => file === undefined)), tone: 'second' },
  ];
}

function hostsChart(loads: Load[]): Content {
  const most = Math.max(...loads.map(({ tokens }) => tokens));
  return [
    html`<p class="muted">What each host loads at the project's root, before a session's first word. Tokens are estimated.</p>`,
    legend([
      ['accent', 'instructions and rules'],
      ['second', 'the lists of skills, commands and subagents'],
    ]),
    bars(
      loads.map(({ name, tokens, parts }) => ({
        label: name,
        cells: [[bar(stackOf(parts), most), amount(tokens, 'token')]],
      })),
    ),
    tableBehind(
      'Tokens loaded at start',
      ['Host', 'Instructions and rules', 'Skills, commands and subagents', 'Tokens'],
      loads.map(({ name, tokens, parts }) => [name, ...stackOf(parts).map(({ value }) => value), tokens]),
    ),
  ];
}

/** One chart for all the hosts that load the same. That of the dearest is open. */
function sectionCharts(loads: Load[]): Content {
  return [...groupBy(loads, ({ parts }) => JSON.stringify(parts)).values()].map((same, at) => {
    const hosts = listed(same.map(({ name }) => name));
    const parts = (same[0]?.parts ?? []).toSorted((a, b) => b.tokens - a.tokens);
    const shown = parts.slice(0, parts.length > MOST_BARS + 1 ? MOST_BARS : undefined);
    const [rest, total] = [parts.slice(shown.length), tokensOf(parts)];
    const shareOf = (tokens: number): string => `${figure(tokens)} · ${Math.round((100 * tokens) / total)}%`;
    const rows = shown.map(
      (part): BarRow => ({
        label: html`${part.title}${part.file && html`<small>${part.file}</small>`}`,
        cells: [[bar(stackOf([part]), shown[0]?.tokens ?? 1), shareOf(part.tokens)]],
      }),
    );
    if (rest.length > 0)
      rows.push({ label: `${figure(rest.length)} smaller ones`, cells: [[undefined, shareOf(tokensOf(rest))]] });
    const all = tableBehind(
      `Sections that ${hosts} loads`,
      ['Section', 'File', 'Tokens'],
      parts.map(({ title, file, tokens }) => [title, file, tokens]),
    );
    return html`<details class="host"${at === 0 && html` open`}><summary><b>${hosts}</b> <span class="muted">${amount(total, 'token')}</span></summary>${bars(rows)}${rest.length > 0 && all}</details>\n`;
  });
}

function costOverTime(health: Health, loads: Load[]): Content {
  const { past } = health;
  const [dearest] = loads;
  if ('absence' in past) return absent(past.absence);
  if (!dearest) return undefined;
  const points = pointsOf(health);
  const { host, name, personalTokens } = dearest;
  return [
    html`<p class="muted">The tokens of ${name}${loads.length > 1 && ', which loads most today. The table has every host'}.${personalTokens > 0 && ` Every column includes the ${figure(personalTokens)} of files that are in no commit, as they are today.`}</p>`,
    columns(
      `Tokens that ${name} loads over time`,
      columnsOf(points, ({ tokens }) => [{ value: tokens[host] ?? 0, tone: 'accent' }]),
    ),
    tableBehind(
      'Tokens loaded over time',
      ['Day', ...loads.map((load) => load.name), 'Commit'],
      points.map((point) => [point.day, ...loads.map((load) => point.tokens[load.host] ?? 0), commitCell(point)]),
    ),
  ];
}

function limitsChart(limits: JudgedLimit[]): Content {
  const rows = limits.map(
    ({ host, of, used, most, unit, isAdvice, remark, othersOver, finding, whyNoFinding }): BarRow => {
      const tone = used <= most ? 'good' : finding?.severity === 'error' ? 'error' : 'warning';
      const share =
        used > most
          ? html`<b class="${tone}">over by ${figure(used - most)}</b>`
          : `${Math.floor((100 * used) / (most || 1))}%`;
      const others = othersOver > 0 && ` ${figure(othersOver)} more ${othersOver === 1 ? 'is' : 'are'} over it too.`;
      const verdict = finding ? findingLink(finding, 'See its finding.') : whyNoFinding;
      return {
        label: html`${host} ${isAdvice ? 'advises' : 'allows'} ${amount(most, unit)}<small>${of}: ${amount(used, unit)}.${remark && ` ${remark}`}${others} ${verdict}</small>`,
        cells: [[bar([{ value: used, tone }], most), share]],
      };
    },
  );
  return [
    html`<p class="muted">Each bar is the worst case: the largest file, or the worst folder to start in.</p>`,
    bars(rows),
    tableBehind(
      'Limits of the hosts',
      ['Host', 'The worst', 'Size', 'Most', 'Unit', 'Kind'],
      limits.map(({ host, of, used, most, unit, isAdvice }) => [
        host,
        of,
        used,
        most,
        `${unit}s`,
        isAdvice ? 'advice' : 'limit',
      ]),
    ),
  ];
}
