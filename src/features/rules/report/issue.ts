// The text of a GitHub issue, and the marker in it by which a later run knows the issue.

import { unique } from '../../../core/collections.ts';
import { sha256 } from '../../../core/digest.ts';
import type { Finding } from '../../../core/finding.ts';
import { foldersUpFrom, isInside, parentOf } from '../../../core/paths.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { withheldIfUnsafe } from '../../../core/secrets/unknown.ts';
import { amount, cutTo, listed } from '../../../core/text/phrases.ts';
import { shellWord } from '../../../core/text/shell-word.ts';
import { code, fenced, prose } from '../../../report/markdown-text.ts';
import { worstFirst } from '../../../report/order.ts';
import { printable } from '../../../report/printable.ts';
import { evidenceSentence } from '../../../report/wording.ts';
import type { IssueText } from '../../../system/github/issue.ts';
import type { RuleResult } from '../rule-report.ts';

export const TITLE = '[Harness GC] ';
const LONGEST_TITLE = 200;
/** GitHub takes 65,536 characters, of which the marker and people's own text need some. */
const LONGEST_LIST = 30_000;
const MOST_IDS = 1500;
const MOST_NAMED_FILES = 10;
const MARKER = /<!-- harness-gc:1 subject=(\w+) state=(\w+) findings=([\w,]*)(?: rule=(\w+) part=([\w-]+))? -->/;
/** Later runs search for these words, so they must stay as every release has written them. */
export const PHRASE = 'Each run updates this issue';
const END = '<!-- /harness-gc -->';
/**
 * A "now" so far ahead that every commit is given by its date and not its age, so the text stays the same from week to
 * week.
 */
const TIMELESS = new Date(0);

export interface Marker {
  /** A hash of the rule's key. */
  rule?: string;
  /** Which of the rule's checks it is about. */
  part?: string;
  /** Stands for that part in one area of the project. */
  subject: string;
  /** Changes when the text does, but not with the commit that the links lead to. */
  state: string;
  findings: string[];
}

export interface IssueSource {
  rule: RuleResult;
  part: string;
  subject: string;
  findings: Finding[];
  /** Of those files, by CODEOWNERS. */
  owners: string[];
  /** The address under which the files of the examined commit are shown. */
  files: string | undefined;
}

export function markerIn(body: string): Marker | undefined {
  const [, subject, state = '', ids = '', rule, part] = MARKER.exec(body) ?? [];
  return subject === undefined ? undefined : { rule, part, subject, state, findings: ids.split(',').filter(Boolean) };
}

export function issueText(source: IssueSource): IssueText {
  const { rule, part, subject, files } = source;
  const findings = worstFirst(source.findings).map(withheldIfUnsafe);
  const title = titleOf(`${rule.name}: ${findings.length === 1 ? findings[0]?.message : extentOf(findings)}`);
  const ids = findings.slice(0, MOST_IDS).map(({ id }) => id);
  const state = hashOf(JSON.stringify([title, linesOf({ ...source, findings, files: undefined })]));
  const marker = `<!-- harness-gc:1 subject=${subject} state=${state} findings=${ids.join(',')} rule=${hashOf(rule.key)} part=${part} -->`;
  return { title, body: [marker, ...linesOf({ ...source, findings, files }), END].join('\n') };
}

/** Such as "12 stale-path findings in 3 files of docs/". */
function extentOf(findings: Finding[]): string {
  const [files, checks] = [unique(findings.map(({ file }) => file)), unique(findings.map(({ check }) => check))];
  const count = amount(findings.length, checks.length === 1 ? `${checks[0]} finding` : 'finding');
  if (files.length <= 2) return `${count} in ${listed(files)}`;
  const folder = foldersUpFrom(parentOf(files[0] ?? '')).find((one) => files.every((file) => isInside(file, one)));
  return `${count} in ${files.length} files${folder ? ` of ${folder}/` : ''}`;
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

function linesOf({ rule, part, findings, owners, files }: IssueSource): string[] {
  const checks = unique(findings.map(({ check }) => code(check)));
  // In code spans, since whom to notify is the team's choice.
  const people = unique(owners).map((owner) => code(printable(owner)));
  const lines = [
    `The rule ${code(printable(rule.name))} has ${amount(findings.length, 'finding')} of ${listed(checks)} here.`,
    ...(people.length > 0 ? ['', `Code owners: ${listed(people)}`] : []),
    '',
  ];
  let [length, shown] = [0, 0];
  for (const finding of findings) {
    const own = findingLines(finding, files);
    length += own.join('\n').length;
    if (length > LONGEST_LIST) break;
    lines.push(...own);
    shown++;
  }
  const isFixable = rule.fixFlags && findings.some(({ fix }) => fix) && !['agent', 'command'].includes(part);
  return [
    ...lines,
    ...(shown < findings.length ? [`- and ${findings.length - shown} more, which \`harness-gc run\` lists`] : []),
    ...(isFixable ? ['', `To see the fixes: ${code(printable(fixCommandOf(rule, findings)))}`] : []),
    '',
    `${PHRASE}, and closes it once the findings are gone. Close it as not planned to hear no more of them.`,
  ];
}

/** For the files of this issue alone, unless they are too many to name. */
function fixCommandOf({ fixFlags = [] }: RuleResult, findings: Finding[]): string {
  const fixable = findings.filter(({ fix }) => fix);
  const paths = unique(fixable.map(({ file }) => (file.startsWith('-') ? `./${file}` : file)));
  const own = [...paths, '--only', unique(fixable.map(({ check }) => check)).join(',')];
  return ['harness-gc', 'fix', ...(paths.length > MOST_NAMED_FILES ? fixFlags : own)].map(shellWord).join(' ');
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

export function hashOf(text: string): string {
  return sha256(text).slice(0, 16);
}
