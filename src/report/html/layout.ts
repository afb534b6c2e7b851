// The parts that every page is made of.

import { createHash } from 'node:crypto';
import type { Severity } from '../../core/finding.ts';
import type { Section } from './health.ts';
import { type Content, figure, html, Markup, shownText } from './markup.ts';

/** The build fills these in, from `browser/`. */
declare const PAGE_SCRIPT: string;
declare const PAGE_STYLE: string;

export interface Chapter {
  id: string;
  /** For the navigation. */
  label: string;
  title: string;
  body: Content;
}

export interface Tile {
  label: string;
  value: number | string;
  /** Where the page lists or explains what is counted. */
  href: Content;
  tone?: Severity | 'good';
  /** Each on a line of its own. */
  details: Content[];
  /** It has a row of its own, after the others. */
  isWide?: boolean;
}

interface Page {
  title: string;
  subtitle: Content;
  tiles: Tile[];
  /** What the figures do not count, as phrases. */
  leftOut: string[];
  chapters: Chapter[];
}

/** The policy admits our own script and style, and nothing else. So the page can make no request. */
export function page({ title, subtitle, tiles, leftOut, chapters }: Page): string {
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
${leftOut.length > 0 && html`<p class="left-out"><b>Left out:</b> ${leftOut.map((phrase, at) => [at > 0 && '; ', withFlags(phrase)])}.</p>`}
</header>
<nav aria-label="Sections">${chapters.map(({ id, label }) => html`<a href="#${id}">${label}</a>`)}</nav>
<main>
${chapters.map(({ id, title, body }) => html`<section id="${id}" aria-labelledby="${id}-title"><h2 id="${id}-title">${title}</h2>\n${body}</section>\n`)}</main>
</body>
</html>
`.source;
}

/** A line must not break between a flag's dashes. */
function withFlags(phrase: string): Content {
  // Redacted whole, since a piece of a secret would pass for harmless.
  return shownText(phrase)
    .split(/(?<=[ (])(--[a-z-]{1,12})(?=[ )])/)
    .map((piece, at) => (at % 2 === 1 ? html`<code>${piece}</code>` : piece));
}

function tile({ label, value, href, tone, details, isWide }: Tile): Markup {
  const shown = typeof value === 'number' ? figure(value) : value;
  return html`<div${isWide && html` class="wide"`}><dt>${label}</dt><dd class="value ${tone}"><a href="#${href}">${shown}</a></dd>${details.map((detail) => detail && html`<dd class="muted">${detail}</dd>`)}</div>`;
}

/** One click selects all of it. */
export function command(line: string): Markup {
  return html`<code class="command">${line}</code>`;
}

/** For a chart that draws only its first rows. */
export function cutNote(shown: number, total: number): Content {
  return (
    total > shown && html`<p class="muted">These are the first ${shown} of ${figure(total)}. The table has all.</p>`
  );
}

export function absent(reason: string): Markup {
  return html`<p class="absent">${reason}</p>`;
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
