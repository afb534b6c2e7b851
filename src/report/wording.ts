// Sentences that several formats share. They hold users' text as it is, for each format to escape in its own way.

import { unique } from '../core/collections.ts';
import type { Reviewed } from '../core/figures.ts';
import type { Commit, Evidence, Finding, Severity } from '../core/finding.ts';
import { SEVERITIES } from '../core/finding.ts';
import type { CheckReport } from '../core/report.ts';
import { NO_INSTRUCTIONS } from '../core/report.ts';
import { redact } from '../core/secrets/redact.ts';
import { amount, cutTo } from '../core/text/phrases.ts';
import { wholeDaysSince } from '../core/time.ts';
import { mentionsSentence } from './mentions.ts';
import { printable } from './printable.ts';

const LONGEST_SUBJECT = 72;

export function dayOf({ time }: Commit): string {
  return new Date(time * 1000).toJSON()?.slice(0, 10) ?? 'an unknown day';
}

export function evidenceSentence({ text, commit }: Evidence, now: Date): string {
  if (!commit) return text;
  const subject = cutTo(redact(commit.subject), LONGEST_SUBJECT);
  return `${text} in ${commit.id.slice(0, 7)} "${subject}", ${ageOf(commit, now)}`;
}

function ageOf(commit: Commit, now: Date): string {
  const days = wholeDaysSince(commit.time * 1000, now);
  if (days < 0) return `on ${dayOf(commit)}`;
  return days === 0 ? 'today' : `${amount(days, 'day')} ago`;
}

/** The suggestion, unless the message already gives it. A block that is meant for pasting keeps its lines. */
export function suggestionSentences({ message, suggestion }: Finding): string[] {
  if (!suggestion || message.includes(suggestion)) return [];
  return /^### .*\n/.test(suggestion)
    ? ['suggestion:', ...redact(suggestion).split('\n')]
    : [`suggestion: ${suggestion}`];
}

/** What the commands at the end of a report ask for: the finding's id, and the kind of its fix. */
export function tagsOf({ id, fix }: Finding, shown = (text: string): string => text): string[] {
  return [`id ${shown(id)}`, ...(fix ? [fix.safety === 'safe' ? 'safe fix' : 'fix to review'] : [])];
}

/** Everything that follows a finding's message, for formats in which each finding stands alone. */
export function detailSentences(finding: Finding, now: Date): string[] {
  return [
    ...(finding.cause && finding.cause !== finding.message ? [finding.cause] : []),
    ...finding.evidence.map((evidence) => evidenceSentence(evidence, now)),
    ...suggestionSentences(finding),
  ];
}

/** Failed checks, but for those whose reason is a problem that is shown anyway. */
export function failureSentences({ checks, problems }: CheckReport): string[] {
  return checks
    .filter(({ status, reason }) => status === 'failed' && !problems.some(({ message }) => reason?.includes(message)))
    .map(({ id, reason }) => `${id} failed: ${reason}`);
}

export function countOf(findings: Pick<Finding, 'severity'>[], wanted: Severity): number {
  return findings.filter(({ severity }) => severity === wanted).length;
}

/** Such as "2 errors, 1 warning". */
export function talliesOf(findings: Finding[]): string {
  const tallies = SEVERITIES.flatMap((severity) => {
    const count = countOf(findings, severity);
    return count === 0 ? [] : [severity === 'info' ? `${count} info` : amount(count, severity)];
  });
  return tallies.join(', ');
}

/** By errors, then by warnings. Equals keep their order. */
export function gravestFirst<Item>(items: Iterable<Item>, findingsOf: (item: Item) => Finding[]): Item[] {
  return [...items]
    .map((item) => ({
      item,
      errors: countOf(findingsOf(item), 'error'),
      warnings: countOf(findingsOf(item), 'warning'),
    }))
    .sort((a, b) => b.errors - a.errors || b.warnings - a.warnings)
    .map(({ item }) => item);
}

export function summarySentence(report: CheckReport): string {
  const { findings, filesChecked, referencesChecked, hidden, mentions } = report;
  const failed = report.checks.filter(({ status }) => status === 'failed').length;
  if (findings.length === 0 && filesChecked === 0 && failed === 0) {
    return mentions ? mentionsSentence(mentions) : nothingCheckedSentence(report);
  }
  const affected = unique(findings.map(({ file }) => file)).length;
  const files = amount(Math.max(filesChecked, affected), 'file');
  return [
    findings.length === 0 ? `No findings in ${files}` : `${talliesOf(findings)} in ${affected} of ${files}`,
    ...(referencesChecked > 0 ? [`${amount(referencesChecked, 'reference')} checked`] : []),
    ...(mentions?.length ? [mentionsSentence(mentions)] : []),
    ...setAsidePhrases(report),
    ...(hidden > 0 ? [`${hidden} info with --all`] : []),
    ...(failed > 0 ? [`incomplete: ${amount(failed, 'check')} failed`] : []),
  ].join(' · ');
}

/** What was found and is not shown, because the project has said so. */
export function setAsidePhrases({ accepted = 0, silenced = 0 }: Pick<CheckReport, 'accepted' | 'silenced'>): string[] {
  return [
    ...(accepted > 0 ? [`${accepted} accepted in the baseline`] : []),
    ...(silenced > 0 ? [`${silenced} silenced`] : []),
  ];
}

export function setAsideIn(reports: CheckReport[]): { accepted: number; silenced: number } {
  const sum = (key: 'accepted' | 'silenced'): number =>
    reports.reduce((total, report) => total + (report[key] ?? 0), 0);
  return { accepted: sum('accepted'), silenced: sum('silenced') };
}

/** Not run is not passed, so this says why. */
function nothingCheckedSentence({ checks }: CheckReport): string {
  if (checks.length === 0) return 'Nothing was checked: no check was selected.';
  const reasons = unique(checks.flatMap(({ reason }) => reason ?? []));
  return reasons.length === 0 || reasons.includes(NO_INSTRUCTIONS)
    ? 'No instruction files to check, such as CLAUDE.md or AGENTS.md.'
    : printable(`Nothing was checked: ${reasons.join('; ')}.`);
}

export function fixesOf(findings: Finding[], safety: 'safe' | 'review'): Finding[] {
  return findings.filter(({ fix }) => fix?.safety === safety);
}

/** Rounded down, so that 100% means all of it. */
export function reviewedShare({ tokens, of }: Reviewed): string {
  return `${Math.floor((100 * tokens) / of)}%`;
}

export function reviewedSentence(reviewed: Reviewed): string {
  return `${reviewedShare(reviewed)} of the always-loaded text has been reviewed`;
}

/** What a clean check does not cover, and the command that would. A gate has no such command, and says nothing of it. */
export function coverageLines({ figures }: CheckReport, command: string | undefined): string[] {
  const reviewed = figures?.reviewed;
  if (!reviewed || !command) return [];
  return [reviewedSentence(reviewed) + (reviewed.tokens < reviewed.of ? `: ${command}` : '.')];
}
