import type { Finding, Severity } from '../core/finding.ts';
import type { CheckReport } from '../core/report.ts';
import { withheldIfUnsafe } from '../core/secrets/unknown.ts';
import { bySeverity } from './order.ts';
import { printable } from './printable.ts';
import { startCostSentences } from './start-cost.ts';
import { detailSentences, failureSentences, summarySentence } from './wording.ts';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'notice' };

/** Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request. */
export function renderGithub(report: CheckReport, summary = summarySentence(report)): string {
  const findings = bySeverity(report.findings).map((whole) => {
    const finding = withheldIfUnsafe(whole);
    const { severity, file, check, message } = finding;
    const properties = { file, ...rangeOf(finding), title: check };
    return annotation(LEVELS[severity], properties, [message, ...detailSentences(finding, report.now)]);
  });
  // The runner keeps ten annotations of each level, and what was not checked must be among them.
  const lines = [
    ...report.problems.map(({ file, message, hint }) =>
      annotation('error', { file, title: 'not checked' }, [message, hint]),
    ),
    ...failureSentences(report).map((sentence) => annotation('error', { title: 'not checked' }, [sentence])),
    ...report.notes.map((note) => annotation('notice', { title: 'harness-gc' }, [note])),
    ...findings,
    ...startCostSentences(report),
    summary,
  ];
  return `${lines.join('\n')}\n`;
}

/** GitHub takes columns only within one line. */
function rangeOf({ line, column, endLine, endColumn }: Finding): Record<string, number> {
  if (endLine === undefined || endColumn === undefined) return { line, col: column };
  return endLine === line ? { line, endLine, col: column, endColumn } : { line, endLine };
}

export function annotation(level: string, properties: Record<string, string | number>, sentences: string[]): string {
  const pairs = Object.entries(properties).map(([name, value]) => `${name}=${encoded(String(value), /[%:,]/g)}`);
  return `::${level} ${pairs.join(',')}::${sentences.map((sentence) => encoded(sentence, /%/g)).join('%0A')}`;
}

function encoded(text: string, reserved: RegExp): string {
  return printable(text).replace(reserved, encodeURIComponent);
}
