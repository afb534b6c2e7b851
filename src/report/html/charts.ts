// Inline SVG. Places along the x axis are percentages, so a chart fits any width and its text keeps its size.

import { type Content, figure, html, type Markup } from './markup.ts';

const [HEIGHT, TOP, FLOOR] = [236, 26, 180];
const [LEFT, RIGHT] = [6, 94];
/** Labels that are closer than this share of the width would overlap on a phone. */
const LEAST_GAP = 13;

export interface Part {
  value: number;
  tone: string;
}

/** One bar of stacked parts. Its figure stands beside it as text, so it is decoration. */
export function bar(parts: Part[], most: number): Markup {
  let filled = 0;
  const rects = parts.map(({ value, tone }) => {
    const [x, width] = [filled, value > 0 ? Math.min(Math.max((value / most) * 100, 0.6), 100 - filled) : 0];
    filled += width;
    return html`<rect class="${tone}" x="${x}%" width="${width}%" height="100%"/>`;
  });
  return html`<svg class="bar" aria-hidden="true">${rects}</svg>`;
}

/** Rows of a label, and pairs of a bar and its figure. */
export function bars(rows: { label: Content; cells: [bar: Content, figure: Content][] }[]): Markup {
  const items = rows.map(
    ({ label, cells }) =>
      html`<li><span class="label">${label}</span>${cells.map(([mark, text]) => html`<span class="cell">${mark}<span class="figure">${text}</span></span>`)}</li>\n`,
  );
  return html`<ul class="bars">${items}</ul>`;
}

export function legend(entries: [tone: string, text: string][]): Markup {
  return html`<p class="legend">${entries.map(([tone, text]) => html`<span><i class="${tone}"></i>${text}</span>`)}</p>`;
}

interface Point {
  time: number;
  label: string;
  /** Under the label. */
  caption: string;
  /** One for each tone, the largest first. */
  values: number[];
}

export function curves(description: string, tones: string[], points: Point[]): Markup {
  const xs = placesOf(points.map(({ time }) => time));
  const most = Math.max(1, ...points.flatMap(({ values }) => values));
  const yOf = (value = 0): number => FLOOR - (value / most) * (FLOOR - TOP);
  const series = tones.map((tone, which) => {
    const marks = points.map(({ values }, at) => {
      const [x, y, before] = [xs[at], yOf(values[which]), points[at - 1]];
      return html`${before && html`<line x1="${xs[at - 1]}%" y1="${yOf(before.values[which])}" x2="${x}%" y2="${y}"/>`}<circle cx="${x}%" cy="${y}" r="4"/>`;
    });
    return html`<g class="${tone}">${marks}</g>`;
  });
  const labels = points.map(({ label, caption, values: [value = 0, ...lower] }, at) => {
    const text = (y: number, words: string, tone?: string): Markup =>
      html`<text class="${tone}" x="${xs[at]}%" y="${y}">${words}</text>`;
    return [
      text(yOf(value) - 11, figure(value), 'value'),
      lower.map(
        (one, which) => one > 0 && one < value && text(yOf(one) + 18, figure(one), `value ${tones[which + 1]}`),
      ),
      text(FLOOR + 34, label),
      text(FLOOR + 50, caption),
    ];
  });
  return html`<svg class="curves" role="img" aria-label="${description}" height="${HEIGHT}"><line class="axis" x1="0" x2="100%" y1="${FLOOR}" y2="${FLOOR}"/>${series}${labels}</svg>`;
}

/** In proportion to time, unless that would crowd two points. */
function placesOf(times: number[]): number[] {
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const placed = (share: number): number => LEFT + share * (RIGHT - LEFT);
  const byTime = times.map((time) => placed((time - first) / (last - first || 1)));
  const isRoomy = byTime.every((x, at) => at === 0 || x - (byTime[at - 1] ?? 0) >= LEAST_GAP);
  return isRoomy ? byTime : times.map((_, at) => placed(at / (times.length - 1)));
}

/** It shows the change, not the level. Its height spans at least 0.2, so that noise stays flat. */
export function sparkline(values: (number | null)[]): Markup {
  const known = values.filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const yOf = (value: number): number => 12 - ((value - (low + high) / 2) / Math.max(high - low, 0.2)) * 20;
  const points = values.flatMap((value, at) =>
    value === null ? [] : `${Math.round((at / (values.length - 1)) * 100)},${yOf(value).toFixed(1)}`,
  );
  return html`<svg class="spark" viewBox="0 0 100 24" preserveAspectRatio="none" aria-hidden="true"><polyline points="${points.join(' ')}"/></svg>`;
}
