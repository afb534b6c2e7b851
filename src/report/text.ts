import type { Problem } from '../core/check.ts';
import { groupBy } from '../core/collections.ts';
import type { Finding, Severity } from '../core/finding.ts';
import type { CheckReport } from '../core/report.ts';
import { type Fold, foldSentence, foldsOf } from './folds.ts';
import type { Paint, Style } from './paint.ts';
import { printable } from './printable.ts';
import {
  coverageLines,
  evidenceSentence,
  failureSentences,
  fixesOf,
  suggestionSentences,
  summarySentence,
} from './wording.ts';

const SEVERITY_STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'blue' };
const SEVERITY_WIDTH = 'warning'.length;
/** One long message must not push every check id off the screen. */
const WIDEST_ALIGNED_MESSAGE = 72;

interface Setting {
  paint: Paint;
  now: Date;
  /** The command that fixes these findings, when there is one. */
  fixCommand?: string;
  /** Findings of which only the first few are shown. */
  folds?: Fold[];
}

export function renderText(
  report: CheckReport,
  paint: Paint,
  fixCommand: string | undefined,
  all = false,
  reviewCommand?: string,
): string {
  const safe = fixesOf(report.findings, 'safe').length;
  return paragraphs([
    findingLines(report.findings, { paint, now: report.now, fixCommand, folds: all ? [] : foldsOf(report.findings) }),
    caveatLines(report, paint),
    [
      ...coverageLines(report, reviewCommand && paint('cyan', printable(reviewCommand))),
      paint('bold', summarySentence(report)),
      ...(safe > 0 && fixCommand ? [`${safe} can be fixed safely: ${paint('cyan', printable(fixCommand))}`] : []),
    ],
  ]);
}

export function paragraphs(groups: string[][]): string {
  const filled = groups.filter((lines) => lines.length > 0);
  return filled.map((lines) => `${lines.join('\n')}\n`).join('\n');
}

export function findingLines(findings: Finding[], { paint, now, fixCommand, folds = [] }: Setting): string[] {
  const detailsOf = detailTeller(findings, folds, now);
  const leftOut = new Set(folds.flatMap(({ rest }) => rest));
  const foldAt = new Map(folds.map((fold) => [fold.shown[0], fold]));
  const rows = findings
    .filter((finding) => !leftOut.has(finding))
    .map((finding) => ({
      finding,
      place: `${finding.line}:${finding.column}`,
      message: printable(finding.message),
    }));
  const placeWidth = widest(rows.map(({ place }) => place));
  const messageWidth = widest(
    rows.map(({ message }) => message).filter(({ length }) => length <= WIDEST_ALIGNED_MESSAGE),
  );
  const indent = ' '.repeat(placeWidth + SEVERITY_WIDTH + 6);

  return [...groupBy(rows, ({ finding }) => finding.file)].flatMap(([file, rowsOfFile]) => [
    paint('bold', printable(file)),
    ...rowsOfFile.flatMap(({ finding, place, message }) => {
      const severity = paint(SEVERITY_STYLES[finding.severity], finding.severity.padEnd(SEVERITY_WIDTH));
      const columns = [place.padEnd(placeWidth), severity, message.padEnd(messageWidth), paint('dim', finding.check)];
      const pick = fixCommand && finding.fix?.safety === 'review' && `${fixCommand} --finding ${finding.id}`;
      const fold = foldAt.get(finding);
      return [
        ...(fold ? [`  ${paint('yellow', printable(foldSentence(fold)))}`] : []),
        `  ${columns.join('  ')}`,
        ...detailsOf(finding).map((detail) => indent + paint('dim', printable(detail))),
        ...(pick ? [`${indent}to review its fix: ${paint('cyan', printable(pick))}`] : []),
      ];
    }),
  ]);
}

/** What was not examined, or not examined in full. */
export function caveatLines(report: CheckReport, paint: Paint): string[] {
  return [
    ...problemLines(report.problems, paint),
    ...failureSentences(report).map((sentence) => `${paint('red', 'not checked:')} ${printable(sentence)}`),
    ...noteLines(report.notes, paint),
  ];
}

export function problemLines(problems: Problem[], paint: Paint): string[] {
  return problems.flatMap(({ message, hint }) => [
    `${paint('red', 'not checked:')} ${printable(message)}`,
    `  ${printable(hint)}`,
  ]);
}

export function noteLines(notes: string[], paint: Paint): string[] {
  return notes.map((note) => `${paint('yellow', 'note:')} ${printable(note)}`);
}

/** Tells a shared cause and its evidence once, under the first finding that has it. A fold has told its cause already. */
function detailTeller(findings: Finding[], folds: Fold[], now: Date): (finding: Finding) => string[] {
  const byCause = groupBy(findings, ({ cause }) => cause);
  const told = new Set<string>();
  const folded = new Set(folds.flatMap(({ shown }) => shown));
  return (finding) => {
    const { cause } = finding;
    const evidence = finding.evidence.map((item) => evidenceSentence(item, now));
    const sharing = cause === undefined ? 0 : (byCause.get(cause)?.length ?? 0);
    if (sharing < 2) return [...evidence, ...suggestionSentences(finding)];
    const news = [...(folded.has(finding) ? [] : [`${cause} (the cause of ${sharing} findings)`]), ...evidence].filter(
      (sentence) => !told.has(cause + sentence),
    );
    for (const sentence of news) told.add(cause + sentence);
    return [...news, ...suggestionSentences(finding)];
  };
}

function widest(texts: string[]): number {
  return texts.reduce((width, { length }) => Math.max(width, length), 0);
}
