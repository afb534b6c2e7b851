import type { Finding } from '../../core/finding.ts';
import { withheldIfUnsafe } from '../../core/secrets/unknown.ts';
import { amount } from '../../core/text/phrases.ts';
import { failureSentences, fixesOf, summarySentence, talliesOf } from '../wording.ts';
import { filterAddress } from './filters.ts';
import { byFile, findingLink } from './findings.ts';
import type { Health } from './health.ts';
import { absent, command } from './layout.ts';
import { type Content, html, type Markup } from './markup.ts';

const MOST_FILES = 3;

/**
 * Every secret, then what was not checked, then what a command mends, then the files with most left to do by hand.
 * Each error and warning is counted in exactly one step, or in the sentence after them.
 */
export function firstSteps(health: Health): Content {
  const { report, commands, unselected } = health;
  const { findings, problems, notes, filesChecked } = report;
  const faults = findings.filter(({ severity }) => severity !== 'info');
  const secrets = faults.filter(({ check }) => check === 'leaked-secret');
  const safe = commands.safeFixes.length > 0 ? fixesOf(findings, 'safe') : [];
  const taken = new Set([...secrets, ...safe]);
  const files = byFile(
    health,
    faults.filter((finding) => !taken.has(finding)),
  );
  const others = files.slice(MOST_FILES).flatMap(([, some]) => some);
  const unchecked = [...problems.map(({ message, hint }) => `${message} ${hint}`), ...failureSentences(report)];

  const fileStep = ([file, some]: [string, Finding[]]): Markup => {
    const rest = faults.some((finding) => finding.file === file && taken.has(finding))
      ? ' left after the steps above'
      : '';
    const [worst] = some.slice(0, 1).map(withheldIfUnsafe);
    return step(html`Go through <a href="#${filterAddress('file', file)}">${file}</a>`, [
      [`${talliesOf(some)}${rest}${some.length > 1 ? '. One of them' : ''}: `, worst?.message],
    ]);
  };
  const steps = [
    ...(secrets.length > 0 ? [step(`Revoke ${amount(secrets.length, 'secret')}`, secrets.map(secretLine))] : []),
    ...(unchecked.length > 0 ? [step('Mend what could not be checked', unchecked)] : []),
    ...(safe.length > 0 ? [safeStep(safe, commands.safeFixes)] : []),
    ...files.slice(0, MOST_FILES).map(fileStep),
  ];
  const nothing = `Nothing: there is no error and no warning${unselected.length > 0 ? ' in what was selected' : ''}.`;
  return [
    steps.length > 0
      ? html`<ol class="steps">${steps}</ol>`
      : absent(filesChecked > 0 ? nothing : summarySentence(report)),
    others.length > 0 &&
      html`<p class="muted">That leaves ${talliesOf(others)} in ${amount(files.length - MOST_FILES, 'other file')}.</p>`,
    notes.map((note) => html`<p class="note">${note}</p>`),
  ];
}

function secretLine(secret: Finding): Markup {
  return html`${findingLink(secret, [secret.file, `:${secret.line}`])} ${withheldIfUnsafe(secret).message}`;
}

function safeStep(safe: Finding[], commands: string[]): Markup {
  return step(
    html`Apply <a href="#${filterAddress('fix', 'safe')}">${amount(safe.length, 'safe fix', 'safe fixes')}</a>`,
    commands.length > 1
      ? [...commands.map(command), 'Each shows its diff, and asks. It can be undone.']
      : commands.map((line) => html`${command(line)} shows the diff, and asks. It can be undone.`),
  );
}

function step(title: Content, details: Content[]): Markup {
  return html`<li><b>${title}</b>${details.map((detail) => html`<span class="detail">${detail}</span>`)}</li>\n`;
}
