import type { Finding } from '../../../core/finding.ts';
import { withheldIfUnsafe } from '../../../core/secrets/unknown.ts';
import { amount } from '../../../core/text/phrases.ts';
import { code, prose } from '../../../report/markdown-text.ts';
import { printable } from '../../../report/printable.ts';
import type { IssueText } from '../../../system/github/issue.ts';
import { TITLE } from './issue.ts';

/** GitHub takes 65,536 characters. */
const LONGEST_LIST = 60_000;

export function pullRequestText(fixes: { name: string; findings: Finding[] }[]): IssueText {
  const lines = fixes.flatMap(({ name, findings }) => [
    '',
    `### ${prose(name)}`,
    ...findings
      .map(withheldIfUnsafe)
      .map(({ file, line, message }) => `- ${code(printable(`${file}:${line}`))}: ${prose(message)}`),
  ]);
  let length = 0;
  const shown = lines.filter((line) => {
    length += line.length + 1;
    return length <= LONGEST_LIST;
  });
  const count = fixes.reduce((sum, { findings }) => sum + findings.length, 0);
  return {
    title: `${TITLE}Fix ${amount(count, 'finding')}`,
    body: [
      'The safe fixes of the rules that have `Auto-fix: true`, with one commit for each rule. Each run writes this branch anew, unless someone has added a commit to it.',
      ...shown,
      ...(shown.length < lines.length ? ['', 'The commits have the rest.'] : []),
    ].join('\n'),
  };
}
