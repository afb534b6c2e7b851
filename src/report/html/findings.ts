import { groupBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { withheldIfUnsafe } from '../../core/secrets/unknown.ts';
import { worstFirst } from '../order.ts';
import { detailSentences, summarySentence, talliesOf } from '../wording.ts';
import { Excerpts } from './excerpts.ts';
import { filterAddress, filterable, findingAttributes, findingFacets } from './filters.ts';
import type { Health } from './health.ts';
import { absent, badge, command } from './layout.ts';
import { type Content, html, type Markup } from './markup.ts';

/** Few enough that the sections below are soon reached. */
const PAGE_SIZE = 10;

export function findingLink({ id }: Finding, text: Content): Markup {
  return html`<a href="#finding-${id}">${text}</a>`;
}

/** A finding's own words, as on both pages. */
export function findingText(finding: Finding, place: string, now: Date): Markup {
  const { severity, message, check } = finding;
  const details = detailSentences(finding, now).map((sentence) => html`<li>${sentence}</li>`);
  return html`<div data-text><p class="message">${badge(severity)} <span>${message}</span> <span class="place">${place} · ${check}</span></p>${details.length > 0 && html`<ul class="evidence">${details}</ul>`}</div>`;
}

export async function findingsBody(health: Health): Promise<Content> {
  const { report, commands } = health;
  if (report.findings.length === 0) return absent(summarySentence(report));
  const excerpts = new Excerpts(health);

  const itemOf = async (whole: Finding): Promise<Markup> => {
    const finding = withheldIfUnsafe(whole);
    const { id, line, fix } = whole;
    const [context, diff] =
      finding === whole ? [await excerpts.contextOf(finding), await excerpts.diffOf(finding)] : [];
    const fixCommand = commands.fixOf(whole);
    const mend =
      fix &&
      html`<details class="fix ${fix.safety}"><summary>${fix.safety === 'safe' ? 'Safe fix' : 'Fix that needs review'}</summary>${diff ?? html`<p>Its diff is left out of this page.</p>`}${fixCommand && html`<p>To apply only this one: ${command(fixCommand)}</p>`}</details>`;
    return html`<article id="finding-${id}" data-item${findingAttributes(whole)}>${findingText(finding, `line ${line}`, report.now)}${context}${mend}</article>\n`;
  };

  const groups: Markup[] = [];
  for (const [file, findings] of byFile(health, report.findings)) {
    const items: Markup[] = [];
    for (const finding of findings) items.push(await itemOf(finding));
    groups.push(
      html`<details class="file" id="${filterAddress('file', file)}" data-group="${file}" open><summary><b>${file}</b> <span class="muted">${talliesOf(findings)}<span data-shown></span></span></summary>\n${items}</details>\n`,
    );
  }
  return filterable(
    { key: 'q', nouns: ['findings'], pageSize: PAGE_SIZE, facets: findingFacets(report.findings) },
    groups,
  );
}

/** In the order of the text report. */
export function byFile({ loads }: Health, findings: Finding[]): [string, Finding[]][] {
  const loaded = 'rows' in loads ? loads.rows.flatMap(({ parts }) => parts.flatMap(({ file }) => file ?? [])) : [];
  return [...groupBy(worstFirst(findings, new Set(loaded)), ({ file }) => file)];
}
