import type { Observation } from '../../../core/finding.ts';
import { slipFor } from '../../../core/policy/spelling.ts';
import { placeOf } from '../../../documents/edit.ts';
import type { Harness } from '../../../formats/harness-md/harness.ts';
import { FREQUENCIES, rulesIn } from '../../../formats/harness-md/rules.ts';

/** Nearly every rule has one, however it is typed. */
const FREQUENCY_LINE = new RegExp(String.raw`^[\W\d_]*(?:frequency|cadence)[\W_]+(?:${FREQUENCIES.join('|')})\b`, 'i');

/** The places where somebody wrote rules that are not read. */
export function unreadRules(harness: Harness): Observation[] {
  return [...misspeltSections(harness), ...strayFields(harness)];
}

function misspeltSections({ file, sections }: Harness): Observation[] {
  return sections.flatMap(({ kind, title, start }) => {
    const meant = kind ? undefined : slipFor(title, ['garbage collection']);
    if (meant === undefined) return [];
    return {
      severity: 'error',
      ...placeOf(file, file.lineAround(start)),
      message: 'this heading is misspelt, so the rules under it are not read',
      evidence: [{ text: 'write "Garbage Collection"' }],
    };
  });
}

function strayFields(harness: Harness): Observation[] {
  const { file, sections } = harness;
  const rules = rulesIn(harness);
  const read = rules.flatMap(({ fields, repeated }) => fields.filter((field) => !repeated.includes(field)));
  const lineOf = ({ start }: { start: number }): number => file.position(start).line;
  const known = new Set(read.map(lineOf));
  const stray = sections
    .flatMap(({ kind, lines }) => (kind === 'rule' ? lines : []))
    .filter((line) => line.kind === 'live' && FREQUENCY_LINE.test(line.text) && !known.has(lineOf(line)));
  return stray.map((line) => ({
    severity: 'warning',
    ...placeOf(file, line),
    message: 'this line belongs to no rule that can be read',
    evidence: [{ text: 'start each rule with a line "### Name", and write its fields as "- **Frequency**: weekly"' }],
  }));
}
