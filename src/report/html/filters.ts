// The markup of a list that `browser/page.ts` filters. Its choices stand in the address, as in `#check=stale-path`.

import { compareText, unique } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { type Content, html, Markup, shownText } from './markup.ts';

export interface Facet {
  /** Its name in the address. An item or its part has the value in `data-KEY`. */
  key: string;
  label: string;
  values: string[];
  /** Links lead to its values, and no element in the list stands for one. */
  isLinked?: boolean;
}

interface List {
  /** The name of the search words in the address. */
  key: string;
  /** The plural of what is listed, and of what those hold, if they hold anything. */
  nouns: [items: string, parts?: string];
  pageSize: number;
  facets: Facet[];
}

/** Filters the `[data-item]` elements inside and their `[data-part]` elements, and hides each `[data-group]` that has none left. */
export function filterable({ key, nouns: [items, parts], pageSize, facets }: List, content: Content): Markup {
  const select = (facet: Facet): Markup =>
    html`<label>${facet.label}<select name="${facet.key}" autocomplete="off"><option value="">all</option>${facet.values.map((value) => html`<option value="${value}">${value}</option>`)}</select></label>`;
  // Without scripts, a link to a choice leads to the top of the list.
  const landings = facets
    .filter(({ isLinked }) => isLinked)
    .map((facet) => facet.values.map((value) => html`<span id="${filterAddress(facet.key, value)}"></span>`));
  return html`<div data-filter data-size="${pageSize}" data-items="${items}" data-parts="${parts}">${landings}
<div class="filters scripted" role="search"><label>Search<input type="search" name="${key}" autocomplete="off"></label>${facets.map(select)}</div>
<p class="muted scripted count"><span role="status"></span> <button type="button" data-clear>Clear filters</button></p>
${content}<button type="button" class="scripted" data-more>Show more</button></div>`;
}

export function facetOf(key: string, label: string, values: string[], isLinked = true): Facet {
  return { key, label, isLinked, values: unique(values).sort(compareText) };
}

const OF_FINDINGS: [key: string, label: string, read: (finding: Finding) => string][] = [
  ['file', 'File', ({ file }) => file],
  ['severity', 'Severity', ({ severity }) => severity],
  ['check', 'Check', ({ check }) => check],
  ['fix', 'Fix', ({ fix }) => fix?.safety ?? 'none'],
];

export function findingFacets(findings: Finding[]): Facet[] {
  return OF_FINDINGS.map(([key, label, read]) => facetOf(key, label, findings.map(read), key !== 'file'));
}

export function findingAttributes(finding: Finding): Content {
  return OF_FINDINGS.map(([key, , read]) => html` data-${key}="${read(finding)}"`);
}

/** What follows the `#` of a link to one choice. As the id of an element, it is where that link leads without scripts. */
export function filterAddress(key: string, value: string): Markup {
  // Redacted before it is encoded, which could hide a secret's shape. The encoding leaves nothing to escape.
  return new Markup(new URLSearchParams({ [key]: shownText(value) }).toString());
}
