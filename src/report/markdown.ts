import { groupBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import { SEVERITIES } from '../core/finding.ts';
import type { CheckReport } from '../core/report.ts';
import { withheldIfUnsafe } from '../core/secrets/unknown.ts';
import { amount, listed } from '../core/text/phrases.ts';
import { code, prose } from './markdown-text.ts';
import { mentionItems } from './mentions.ts';
import { type Commands, stepLines } from './next-steps.ts';
import { printable } from './printable.ts';
import { startCostSentences } from './start-cost.ts';
import { paragraphs } from './text.ts';
import { coverageLines, detailSentences, failureSentences, summarySentence, tagsOf } from './wording.ts';

/** GitHub refuses a comment of more than 65,536 characters. The rest is for the first and the last lines. */
const ROOM = 62_000;
const ROOM_FOR_CAVEATS = 15_000;
const ROOM_FOR_MENTIONS = 15_000;

/** For a pull request comment or a job summary. */
export function renderMarkdown(report: CheckReport, { fix, ignore }: Commands): string {
  const findings = report.findings.map(withheldIfUnsafe);
  const steps = stepLines(report.findings, { fix, ignore }, (_, command) => code(command));
  const caveats = [
    ...report.problems.map(({ message, hint }) => `- **Not checked:** ${prose(message)} ${prose(hint)}`),
    ...failureSentences(report).map((sentence) => `- **Not checked:** ${prose(sentence)}`),
    ...report.notes.map((note) => `- **Note:** ${prose(note)}`),
  ];
  const told = thoseThatFit(caveats, ROOM_FOR_CAVEATS, (line) => [line]);
  const head = [
    ['## harness-gc'],
    [summarySentence(report)],
    ...steps.map((step) => [step]),
    ...startCostSentences(report, code('harness-gc trim'), (file) => code(printable(file))).map((line) => [line]),
    coverageLines(report, code('harness-gc review')),
    told,
    thoseThatFit(mentionItems(report), ROOM_FOR_MENTIONS, (line) => [line]),
  ];
  const headingOf = (file: string): string => `### ${code(printable(file))}`;
  const itemOf = (finding: Finding): string[] => findingItem(finding, report.now);
  const headed = new Set<string>();
  const shown = new Set(
    thoseThatFit(
      SEVERITIES.flatMap((level) => findings.filter(({ severity }) => severity === level)),
      ROOM - paragraphs(head).length,
      (finding) => {
        const heading = headed.has(finding.file) ? [] : [headingOf(finding.file), '', ''];
        headed.add(finding.file);
        return [...heading, ...itemOf(finding)];
      },
    ),
  );
  const files = [
    ...groupBy(
      findings.filter((finding) => shown.has(finding)),
      ({ file }) => file,
    ),
  ];
  const left = [
    ...(report.findings.length > shown.size ? [amount(report.findings.length - shown.size, 'more finding')] : []),
    ...(caveats.length > told.length ? [amount(caveats.length - told.length, 'more note')] : []),
  ];
  return paragraphs([
    ...head,
    ...files.flatMap(([file, some]) => [[headingOf(file)], some.flatMap(itemOf)]),
    left.length > 0 ? [`${listed(left)} did not fit here. \`harness-gc check\` lists all.`] : [],
  ]);
}

function thoseThatFit<Item>(items: Item[], room: number, linesOf: (item: Item) => string[]): Item[] {
  let size = 0;
  const over = items.findIndex((item) => {
    size += linesOf(item).join('\n').length + 1;
    return size > room;
  });
  return over === -1 ? items : items.slice(0, over);
}

export function findingItem(finding: Finding, now: Date): string[] {
  const { severity, line, message, check } = finding;
  return [
    `- **${severity}**, line ${line}: ${prose(message)} (${[check, ...tagsOf(finding, code)].join(', ')})`,
    ...detailSentences(finding, now).map((sentence) => `  - ${prose(sentence)}`),
  ];
}
