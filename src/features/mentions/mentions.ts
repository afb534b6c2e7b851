// The other direction of a check: from a source file to the instructions that speak of it.

import type { CheckContext } from '../../core/check.ts';
import { compareText, uniqueBy } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import type { SourceMention } from '../../core/report.ts';
import { redactLines } from '../../core/secrets/redact.ts';
import { lineOrWithheld, textOrWithheld } from '../../core/secrets/unknown.ts';
import { cutTo, oneLine } from '../../core/text/phrases.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { discover } from '../../documents/discover.ts';
import { aroundSpan } from '../../report/long-lines.ts';
import { byName } from './by-name.ts';
import { byPlace } from './by-place.ts';
import { byRule } from './by-rule.ts';
import { byWitness } from './by-witness.ts';
import type { Spoken } from './spoken.ts';

/** Of several on one line, the first of these is shown. */
const CLOSEST_FIRST: Spoken['by'][] = ['path', 'name', 'witness', 'rule', 'folder'];
const LONGEST_SUBJECT = 200;

export async function mentionsOf(narrowed: CheckContext, sources: string[]): Promise<SourceMention[]> {
  const context = { ...narrowed, scope: { ...narrowed.scope, paths: [] } };
  // An account of its time, such as a changelog, is no instruction.
  const documents = (await discover(context)).documents.filter(({ standing }) => standing.is !== 'record');
  const each = sources.map(async (source): Promise<SourceMention[]> => {
    const found = await Promise.all([
      byPlace(context, documents, source),
      byName(context, documents, source),
      byWitness(context, source),
      byRule(context, source),
    ]);
    const mentions = found
      .flat()
      .filter(({ file }) => !context.policy.ignoresFile(file.path))
      .sort((a, b) => CLOSEST_FIRST.indexOf(a.by) - CLOSEST_FIRST.indexOf(b.by))
      .map((spoken) => describe(source, spoken));
    return uniqueBy(mentions, ({ file, line }) => `${line} ${file}`).sort(
      (a, b) => depthOf(a) - depthOf(b) || compareText(a.file, b.file) || a.line - b.line,
    );
  });
  return (await Promise.all(each)).flat();
}

/** What stands near the top is read by every session. */
function depthOf({ file }: SourceMention): number {
  return file.split('/').length;
}

const linesOf = memo((file: TextFile) => redactLines(file.text));

function describe(source: string, { file, by, ...span }: Spoken): SourceMention {
  const { line } = file.position(span.start);
  const subject = cutTo(oneLine(textOrWithheld(file.slice(span))), LONGEST_SUBJECT);
  const text = oneLine(lineOrWithheld(linesOf(file)[line - 1] ?? ''));
  const start = Math.max(text.indexOf(subject), 0);
  return { source, file: file.path, line, by, subject, text: aroundSpan(text, { start, end: start + subject.length }) };
}
