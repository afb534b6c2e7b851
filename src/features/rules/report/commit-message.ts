import type { Finding } from '../../../core/finding.ts';
import { withheldIfUnsafe } from '../../../core/secrets/unknown.ts';
import { amount } from '../../../core/text/phrases.ts';
import { printable } from '../../../report/printable.ts';
import type { RuleResult } from '../rule-report.ts';

/** Marks a commit as ours, and says which rule made it. */
export const RULE_TRAILER = 'Harness-GC-Rule';
const MOST_LISTED = 30;

/** `reviewed` is the extent of a review that the commit records. */
export function commitMessage({ name, key }: RuleResult, findings: Finding[], reviewed?: string): string {
  const lines = findings
    .slice(0, MOST_LISTED)
    .map(withheldIfUnsafe)
    .map(({ file, line, message }) => `- ${inert(`${file}:${line}: ${message}`)}`);
  const rest = findings.length > MOST_LISTED ? [`- and ${findings.length - MOST_LISTED} more`] : [];
  const act = findings.length === 0 && reviewed ? 'record a review' : `fix ${amount(findings.length, 'finding')}`;
  const subject = `GC: ${act} of ${inert(name)}`;
  if (reviewed) rest.push(`- reviewed ${reviewed}`);
  return [subject, '', ...lines, ...rest, '', `${RULE_TRAILER}: ${encodeURIComponent(key)}`, ''].join('\n');
}

/** A forge acts on mentions, "fixes #1" and "[skip ci]" in a message, and no quoting stops it. */
function inert(text: string): string {
  return printable(text).replace(
    /(?<!\w)@(?=\w)|#(?=\d)|\bgh(?=-\d)|\/(?=(?:issues|pull)\/\d)|\[(?=(?:skip|no|ci|actions) )/gi,
    '$& ',
  );
}
