// The parts that every page is made of.

import { createHash } from 'node:crypto';
import type { Severity } from '../../core/finding.ts';
import type { Section } from './health.ts';
import { type Content, figure, html, Markup } from './markup.ts';

/** The build fills these in, from `browser/`. */
declare const PAGE_SCRIPT: string;
declare const PAGE_STYLE: string;

interface Chapter {
  id: string;
  /** For the navigation. */
  label: string;
  title: string;
  body: Content;
}

export interface Tile {
  label: string;
  value: number | string;
  detail?: string;
  tone?: Severity | 'good';
}

interface Page {
  title: string;
  subtitle: Content;
  tiles: Tile[];
  chapters: Chapter[];
}

/** The policy admits our own script and style, and nothing else. So the page can make no request. */
export function page({ title, subtitle, tiles, chapters }: Page): string {
  const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const policy = `default-src 'none'; img-src data:; script-src ${hashOf(PAGE_SCRIPT)}; style-src ${hashOf(PAGE_STYLE)}; base-uri 'none'; form-action 'none'`;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · harness-gc</title>
<link rel="icon" href="data:,">
<style>${new Markup(PAGE_STYLE)}</style>
<script>${new Markup(PAGE_SCRIPT)}</script>
</head>
<body>
<header>
<p class="brand">harness-gc <button type="button" class="scripted" id="theme">Switch theme</button></p>
<h1>${title}</h1>
<p class="muted">${subtitle}</p>
<dl class="tiles">${tiles.map(tile)}</dl>
</header>
<nav aria-label="Sections">${chapters.map(({ id, label }) => html`<a href="#${id}">${label}</a>`)}</nav>
<main>
${chapters.map(({ id, title, body }) => html`<section id="${id}" aria-labelledby="${id}-title"><h2 id="${id}-title">${title}</h2>\n${body}</section>\n`)}</main>
</body>
</html>
`.source;
}

function tile({ label, value, detail, tone }: Tile): Markup {
  const shown = typeof value === 'number' ? figure(value) : value;
  return html`<div><dt>${label}</dt><dd class="value ${tone}">${shown}</dd>${detail && html`<dd class="muted">${detail}</dd>`}</div>`;
}

export function absent(reason: string): Markup {
  const pieces = reason.split(/`(harness-gc [^`]*)`/);
  return html`<p class="absent">${pieces.map((piece, at) => (at % 2 === 1 ? html`<code>${piece}</code>` : piece))}</p>`;
}

export function sectionBody<Row>(section: Section<Row>, render: (rows: Row[]) => Content): Content {
  if ('absence' in section) return absent(section.absence);
  return [render(section.rows), section.note !== undefined && html`<p class="muted">${section.note}</p>`];
}

export function badge(text: string, tone: string = text): Markup {
  return html`<span class="badge ${tone}">${text}</span>`;
}

/** A column whose cells are numbers is set to the right. The first cell heads its row. */
export function table(label: string, heads: string[], rows: Content[][]): Markup {
  const classes = heads.map((_, at) => rows.some((row) => typeof row[at] === 'number') && html` class="number"`);
  const cell = (content: Content, at: number): Markup =>
    at === 0
      ? html`<th scope="row">${content}</th>`
      : html`<td${classes[at]}>${typeof content === 'number' ? figure(content) : content}</td>`;
  return html`<div class="scroll" role="region" aria-label="${label}" tabindex="0"><table>
<thead><tr>${heads.map((head, at) => html`<th scope="col"${classes[at]}>${head}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>\n`)}</tbody></table></div>`;
}

/** The figures of a chart. */
export function tableBehind(label: string, heads: string[], rows: Content[][]): Markup {
  return html`<details class="data"><summary>Show as a table (${rows.length})</summary>${table(label, heads, rows)}</details>`;
}

export interface Facet {
  /** Items name their values in `data-KEY`, with spaces between them. */
  key: string;
  label: string;
  values: string[];
}

/** Filters the `[data-item]` elements inside, and hides each `[data-group]` that has none left. */
export function filterable(pageSize: number, facets: Facet[], items: Content): Markup {
  const select = ({ key, label, values }: Facet): Markup =>
    html`<label>${label}<select data-facet="${key}"><option value="">all</option>${values.map((value) => html`<option>${value}</option>`)}</select></label>`;
  return html`<div data-filter data-size="${pageSize}">
<div class="filters scripted" role="search"><label class="wide">Search<input type="search"></label>${facets.map(select)}</div>
<p class="muted scripted" role="status"></p>
${items}<button type="button" class="scripted" data-more>Show more</button></div>`;
}
