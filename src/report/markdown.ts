import { groupBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { CheckReport } from '../core/report.ts';
import { code, prose } from './markdown-text.ts';
import { printable } from './printable.ts';
import { paragraphs } from './text.ts';
import { detailSentences, failureSentences, fixesOf, summarySentence } from './wording.ts';

/** For a pull request comment or a job summary. */
export function renderMarkdown(report: CheckReport, fixCommand: string | undefined): string {
  const safe = fixesOf(report.findings, 'safe').length;
  const files = [...groupBy(report.findings, ({ file }) => file)].flatMap(([file, findings]) => [
    [`### ${code(printable(file))}`],
    findings.flatMap((finding) => findingItem(finding, report.now, fixCommand)),
  ]);
  return paragraphs([
    ['## harness-gc'],
    [summarySentence(report)],
    safe > 0 && fixCommand ? [`${safe} can be fixed safely: ${code(printable(fixCommand))}`] : [],
    [
      ...report.problems.map(({ message, hint }) => `- **Not checked:** ${prose(message)} ${prose(hint)}`),
      ...failureSentences(report).map((sentence) => `- **Not checked:** ${prose(sentence)}`),
      ...report.notes.map((note) => `- **Note:** ${prose(note)}`),
    ],
    ...files,
  ]);
}

export function findingItem(finding: Finding, now: Date, fixCommand: string | undefined): string[] {
  const { severity, line, message, check, fix, id } = finding;
  const pick = fixCommand && fix?.safety === 'review' && `${fixCommand} --finding ${id}`;
  return [
    `- **${severity}**, line ${line}: ${prose(message)} (${check})`,
    ...detailSentences(finding, now).map((sentence) => `  - ${prose(sentence)}`),
    ...(pick ? [`  - to review its fix: ${code(printable(pick))}`] : []),
  ];
}
