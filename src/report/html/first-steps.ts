import type { Finding } from '../../core/finding.ts';
import type { CheckReport } from '../../core/report.ts';
import { amount } from '../../core/text/phrases.ts';
import { failureSentences, fixesOf, summarySentence, talliesOf } from '../wording.ts';
import { anchorOf, byFile } from './findings.ts';
import { absent } from './layout.ts';
import { type Content, html, type Markup } from './markup.ts';

const MOST_FILES = 3;
const MOST_URGENT = 3;

/** Secrets, then what was not checked, then what one command mends, then the files with most left to do by hand. */
export function firstSteps(report: CheckReport, fixCommand: string | undefined): Content {
  const { findings, problems, notes, filesChecked } = report;
  const secrets = findings.filter(({ check, severity }) => check === 'leaked-secret' && severity !== 'info');
  const safe = fixCommand === undefined ? [] : fixesOf(findings, 'safe');
  const taken = new Set([...secrets, ...safe]);
  const left = findings.filter((finding) => !taken.has(finding) && finding.severity !== 'info');
  const files = byFile(left);
  const others = files.slice(MOST_FILES).flatMap(([, some]) => some);
  const unchecked = [...problems.map(({ message, hint }) => `${message} ${hint}`), ...failureSentences(report)];

  const steps = [
    ...secrets
      .slice(0, MOST_URGENT)
      .map((secret) => step(html`Revoke the secret in ${link(secret, secret.file)}`, secret.message)),
    ...unchecked.map((sentence) => step('Mend what could not be checked', sentence)),
    ...(safe.length > 0
      ? [
          step(
            `Apply ${amount(safe.length, 'safe fix', 'safe fixes')}`,
            html`<code>${fixCommand}</code> shows the diff, and asks. It can be undone.`,
          ),
        ]
      : []),
    ...files.slice(0, MOST_FILES).flatMap(([file, some]) => {
      const worst = some.find(({ severity }) => severity === 'error') ?? some[0];
      const lead = some.length > 1 ? `${talliesOf(some)}. One of them:` : `${talliesOf(some)}:`;
      return worst ? step(html`Go through ${link(worst, file)}`, [`${lead} `, worst.message]) : [];
    }),
  ];
  return [
    steps.length > 0
      ? html`<ol class="steps">${steps}</ol>`
      : absent(filesChecked > 0 ? 'Nothing: there is no error and no warning.' : summarySentence(report)),
    others.length > 0 &&
      html`<p class="muted">That leaves ${talliesOf(others)} in ${amount(files.length - MOST_FILES, 'other file')}.</p>`,
    notes.map((note) => html`<p class="note">${note}</p>`),
  ];
}

function step(title: Content, detail: Content): Markup {
  return html`<li><b>${title}</b><span class="detail">${detail}</span></li>\n`;
}

function link(finding: Finding, text: string): Markup {
  return html`<a href="#${anchorOf(finding)}">${text}</a>`;
}
