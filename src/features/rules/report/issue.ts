// The text of a GitHub issue, and the marker in it by which a later run knows the issue.

import { groupBy, unique } from '../../../core/collections.ts';
import { sha256 } from '../../../core/digest.ts';
import type { Finding } from '../../../core/finding.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { withheldIfUnsafe } from '../../../core/secrets/unknown.ts';
import { amount, cutTo } from '../../../core/text/phrases.ts';
import { shellWord } from '../../../core/text/shell-word.ts';
import { code, fenced, prose } from '../../../report/markdown-text.ts';
import { printable } from '../../../report/printable.ts';
import { evidenceSentence } from '../../../report/wording.ts';
import type { IssueText } from '../../../system/github/issue.ts';
import type { RuleResult } from '../rule-report.ts';

const TITLE = '[Harness GC] ';
const LONGEST_TITLE = 200;
/** GitHub takes 65,536 characters, of which the marker and people's own text need some. */
const LONGEST_LIST = 30_000;
const MOST_IDS = 1500;
const MARKER = /<!-- harness-gc:1 subject=(\w+) state=(\w+) findings=([\w,]*) -->/;
const END = '<!-- /harness-gc -->';
/**
 * A "now" so far ahead that every commit is given by its date and not its age, so the text stays the same from week to
 * week.
 */
const TIMELESS = new Date(0);

export interface Marker {
  /** Stands for one check of one rule. */
  subject: string;
  /** Changes when the text does, but not with the commit that the links lead to. */
  state: string;
  findings: string[];
}

export interface IssueSource {
  rule: RuleResult;
  check: string;
  findings: Finding[];
  /** The address under which the files of the examined commit are shown. */
  files: string | undefined;
}

export function markerIn(body: string): Marker | undefined {
  const [, subject, state = '', ids = ''] = MARKER.exec(body) ?? [];
  return subject === undefined ? undefined : { subject, state, findings: ids.split(',').filter(Boolean) };
}

export function subjectOf({ key }: { key: string }, check: string): string {
  return hashOf(`${key}\0${check}`);
}

export function issueText(source: IssueSource): IssueText {
  const { rule, check, files } = source;
  const findings = source.findings.map(withheldIfUnsafe);
  const affected = unique(findings.map(({ file }) => file));
  const what =
    findings.length === 1
      ? findings[0]?.message
      : `${findings.length} ${check} findings in ${affected.length === 1 ? affected[0] : `${affected.length} files`}`;
  const title = titleOf(`${rule.name}: ${what}`);
  const ids = findings.slice(0, MOST_IDS).map(({ id }) => id);
  const state = hashOf(JSON.stringify([title, linesOf({ ...source, findings, files: undefined })]));
  const marker = `<!-- harness-gc:1 subject=${subjectOf(rule, check)} state=${state} findings=${ids.join(',')} -->`;
  return { title, body: [marker, ...linesOf({ ...source, findings, files }), END].join('\n') };
}

/** What people have written around our text stays, and so does a title of their own. */
export function revised(old: IssueText, fresh: IssueText): IssueText {
  const [start, end] = [old.body.search(MARKER), old.body.lastIndexOf(END)];
  const after = end > start ? old.body.slice(end + END.length) : `\n\n${old.body.slice(start).replace(MARKER, '')}`;
  return {
    title: old.title.startsWith(TITLE) ? fresh.title : old.title,
    body: old.body.slice(0, start) + fresh.body + after,
  };
}

export function resolved({ title, body }: IssueText): IssueText {
  return {
    title,
    body: body.replace(
      MARKER,
      (marker) => `${marker.replace(/state=\w+/, 'state=gone')}\n**The rule no longer finds any of this.**\n`,
    ),
  };
}

function linesOf({ rule, check, findings, files }: IssueSource): string[] {
  const lines = [
    `The rule ${code(printable(rule.name))} has ${amount(findings.length, 'finding')} of ${code(check)}.`,
    '',
  ];
  let [length, shown] = [0, 0];
  for (const finding of [...groupBy(findings, ({ file }) => file).values()].flat()) {
    const own = findingLines(finding, files);
    length += own.join('\n').length;
    if (length > LONGEST_LIST) break;
    lines.push(...own);
    shown++;
  }
  const isFixable = rule.fixFlags && findings.some(({ fix }) => fix) && !['agent', 'command'].includes(check);
  return [
    ...lines,
    ...(shown < findings.length ? [`- and ${findings.length - shown} more, which \`harness-gc run\` lists`] : []),
    ...(isFixable
      ? [
          '',
          `To see the fixes: ${code(printable(['harness-gc', 'fix', ...(rule.fixFlags ?? [])].map(shellWord).join(' ')))}`,
        ]
      : []),
    '',
    'Each run updates this issue, and closes it once the findings are gone. Close it as not planned to hear no more of them.',
  ];
}

function findingLines(
  { file, line, severity, message, evidence, cause, suggestion, subject }: Finding,
  files: string | undefined,
): string[] {
  const place = code(printable(`${file}:${line}`));
  const path = Buffer.from(file)
    .toString()
    .split('/')
    .map((part) => encodeURIComponent(part).replace(/[()!*'~]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`));
  const link =
    files === undefined || redact(file) !== file ? place : `[${place}](${files}/${path.join('/')}?plain=1#L${line})`;
  const details = [...(cause ? [cause] : []), ...evidence.map((item) => evidenceSentence(item, TIMELESS))];
  const remedy =
    suggestion === undefined
      ? []
      : suggestion.includes('\n')
        ? ['  - Suggested fix:', ...fenced(suggestion).map((one) => `    ${one}`)]
        : [
            `  - Suggested fix: ${suggestion === '' ? `remove ${code(printable(subject))}` : `write ${code(printable(suggestion))}`}`,
          ];
  return [
    `- ${link} **${severity}**: ${prose(message)}`,
    ...details.map((detail) => `  - ${prose(detail)}`),
    ...remedy,
  ];
}

/** A title shows no markup but code spans, so only what GitHub would act on gets one. */
function titleOf(text: string): string {
  const words = cutTo(printable(text).replaceAll('`', "'"), LONGEST_TITLE).split(' ');
  const guarded = words.map((word) => (/[@<]|#\d|gh-\d|:\/\//i.test(word) ? `\`${word}\`` : word));
  while (guarded.join(' ').length > LONGEST_TITLE + 40) guarded.pop();
  return TITLE + guarded.join(' ');
}

function hashOf(text: string): string {
  return sha256(text).slice(0, 16);
}
