import { groupBy, unique } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { withheldIfUnsafe } from '../../core/secrets/unknown.ts';
import { detailSentences, gravestFirst, summarySentence, talliesOf } from '../wording.ts';
import { Excerpts } from './excerpts.ts';
import type { Health } from './health.ts';
import { absent, badge, type Facet, filterable } from './layout.ts';
import { type Content, html, type Markup } from './markup.ts';

/** Few enough that the sections below are soon reached. */
const PAGE_SIZE = 10;

export function anchorOf({ id }: Finding): string {
  return `finding-${id}`;
}

/** A finding's own words, as on both pages. */
export function findingText(finding: Finding, place: string, now: Date): Markup {
  const { severity, message, check } = finding;
  const details = detailSentences(finding, now).map((sentence) => html`<li>${sentence}</li>`);
  return html`<p class="message">${badge(severity)} <span>${message}</span> <span class="place">${place} · ${check}</span></p>${details.length > 0 && html`<ul class="evidence">${details}</ul>`}`;
}

export async function findingsBody(health: Health, fixCommand: string | undefined): Promise<Content> {
  const { report } = health;
  if (report.findings.length === 0) return absent(summarySentence(report));
  const excerpts = new Excerpts(health);

  const itemOf = async (whole: Finding): Promise<Markup> => {
    const finding = withheldIfUnsafe(whole);
    const { id, severity, check, line, fix } = finding;
    const [context, diff] =
      finding === whole ? [await excerpts.contextOf(finding), await excerpts.diffOf(finding)] : [];
    const command = fixCommand && html`<p>To apply only this one: <code>${fixCommand} --finding ${id}</code></p>`;
    const mend =
      fix &&
      (diff || command) &&
      html`<details class="fix ${fix.safety}"><summary>${fix.safety === 'safe' ? 'Safe fix' : 'Fix that needs review'}</summary>${diff}${command}</details>`;
    return html`<article id="${anchorOf(finding)}" data-item data-severity="${severity}" data-check="${check}" data-fix="${fix?.safety ?? 'none'}"><div data-text>${findingText(finding, `line ${line}`, report.now)}</div>${context}${mend}</article>\n`;
  };

  const groups: Markup[] = [];
  for (const [file, findings] of byFile(report.findings)) {
    const items: Markup[] = [];
    for (const finding of findings) items.push(await itemOf(finding));
    groups.push(
      html`<details class="file" data-group="${file}" open><summary><b>${file}</b> <span class="muted">${talliesOf(findings)}</span></summary>\n${items}</details>\n`,
    );
  }
  const facet = (key: string, label: string, wordOf: (finding: Finding) => string): Facet => ({
    key,
    label,
    values: unique(report.findings.map(wordOf)).sort(),
  });
  const facets = [
    facet('severity', 'Severity', ({ severity }) => severity),
    facet('check', 'Check', ({ check }) => check),
    facet('fix', 'Fix', ({ fix }) => fix?.safety ?? 'none'),
  ];
  return filterable(PAGE_SIZE, facets, groups);
}

export function byFile(findings: Finding[]): [string, Finding[]][] {
  return gravestFirst(
    groupBy(findings, ({ file }) => file),
    ([, some]) => some,
  );
}
