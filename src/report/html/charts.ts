// Inline SVG. Places along the x axis are percentages, so a chart fits any width and its text keeps its size.

import { type Content, figure, html, type Markup } from './markup.ts';

const [HEIGHT, TOP, FLOOR] = [216, 24, 174];
/** A part of a column that is lower than this has no room for its figure. */
const LEAST_LABELLED = 17;

/** A chart of bars draws so many rows, and has the rest in its table. */
export const MOST_BARS = 10;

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

export interface BarRow {
  label: Content;
  cells: [bar: Content, figure: Content][];
}

export function bars(rows: BarRow[]): Markup {
  const items = rows.map(
    ({ label, cells }) =>
      html`<li><span class="label">${label}</span>${cells.map(([mark, text]) => html`<span class="cell">${mark}<span class="figure">${text}</span></span>`)}</li>\n`,
  );
  return html`<ul class="bars">${items}</ul>`;
}

export function legend(entries: [tone: string, text: string][]): Markup {
  return html`<p class="legend">${entries.map(([tone, text]) => html`<span><i class="${tone}"></i>${text}</span>`)}</p>`;
}

export interface Column {
  label: string;
  /** Under the label. */
  caption: string;
  /** From the bottom up. */
  parts: Part[];
}

/** Stacked columns, each with its sum on top. They are evenly spaced, whatever the time between them. */
export function columns(title: string, all: Column[]): Markup {
  const sums = all.map(({ parts }) => parts.reduce((sum, { value }) => sum + value, 0));
  const scale = (FLOOR - TOP) / Math.max(1, ...sums);
  const pitch = 100 / all.length;
  const width = Math.min(pitch * 0.7, 12);
  const drawn = all.map(({ label, caption, parts }, at) => {
    const [x, sum = 0] = [(at + 0.5) * pitch, sums[at]];
    const text = (y: number, words: string, kind?: string): Markup =>
      html`<text class="${kind}" x="${x}%" y="${y}">${words}</text>`;
    let top = FLOOR;
    const rects = parts.map(({ value, tone }) => {
      const height = value * scale;
      top -= height;
      const isLabelled = height >= LEAST_LABELLED && value < sum;
      return html`<rect class="${tone}" x="${x - width / 2}%" y="${top}" width="${width}%" height="${height}"/>${isLabelled && text(top + height / 2 + 4, short(value), `part ${tone}`)}`;
    });
    return [rects, text(top - 7, short(sum), 'value'), text(FLOOR + 19, label), text(FLOOR + 35, caption)];
  });
  return html`<svg class="columns" role="img" aria-label="${title}: ${sums.map(figure).join('; ')}" height="${HEIGHT}"><line x1="0" x2="100%" y1="${FLOOR}" y2="${FLOOR}"/>${drawn}</svg>`;
}

/** Seven columns of five digits do not fit a phone. */
function short(value: number): string {
  return value < 10_000 ? figure(value) : `${(value / 1000).toFixed(value < 100_000 ? 1 : 0)}k`;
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
