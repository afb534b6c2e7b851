import type { CheckContext } from '../../../core/check.ts';
import type { Evidence, Observation } from '../../../core/finding.ts';
import { nameOf, parentOf } from '../../../core/paths.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { amount, listed, oneLine } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { placeOf, wholeFile } from '../../../documents/edit.ts';
import { changeEvidence } from '../../../documents/evidence.ts';
import { isGeneratedToEnd } from '../../../formats/markdown/generated.ts';
import type { Markdown } from '../../../formats/markdown/markdown.ts';
import type { Difference, Drift } from './drift.ts';
import { findParting, type Parting } from './parting.ts';
import type { Passage } from './passages.ts';

const MOST_SHOWN = 4;
const QUOTED_LENGTH = 70;
/** How much of the common text is quoted before a difference. */
const LEAD_LENGTH = 25;

/** Undefined where the difference is meant. */
export async function judgeDrift(
  context: CheckContext,
  copy: Markdown,
  source: Markdown,
  drift: Drift,
  isInstructions: boolean,
): Promise<Observation | undefined> {
  const parting = await findParting(context, copy, source, drift);
  // Skills and rules are often written anew for each host, and so never were the same.
  const isMeant = !parting && (!isInstructions || [copy, source].some(({ file }) => isGeneratedToEnd(file)));
  return isMeant ? undefined : describe(copy, source, drift, parting, isInstructions);
}

function describe(
  copy: Markdown,
  source: Markdown,
  { same, differences, isWholeCopy }: Drift,
  parting: Parting | undefined,
  isInstructions: boolean,
): Observation {
  const { file } = copy;
  const [first] = differences;
  const span = first?.own[0][0] ?? first?.passages[0]?.heading;
  const rest = differences.length - MOST_SHOWN;
  const relative = parentOf(source.file.path) === parentOf(file.path) ? nameOf(source.file.path) : source.file.path;
  const evidence: Evidence[] = [
    ...(parting ? [changeEvidence(`they agreed until ${parting.path ?? 'one of them'} changed`, parting.change)] : []),
    ...differences.slice(0, MOST_SHOWN).map((difference) => ({ text: tell(difference, [copy, source]) })),
    ...(rest > 0 ? [{ text: `${amount(rest, 'more passage differs', 'more passages differ')}` }] : []),
    ...(same.length > 0
      ? [{ text: `the same in both: ${listed(same.map((passage) => titleOf(copy, passage)))}` }]
      : []),
    {
      text: isInstructions
        ? `keep one source, and load it from the other file with @${relative} or a link`
        : 'keep one source, and link the other to it',
    },
  ];
  // Without proof that they once agreed, files that share little, or differ in most of it, were written for their hosts.
  const isCopy = parting !== undefined || (isWholeCopy && same.length >= differences.length);
  return {
    severity: isCopy ? 'warning' : 'info',
    ...(span ? placeOf(file, span) : wholeFile(file.path)),
    subject: source.file.path,
    message: `this file repeats ${isWholeCopy ? '' : 'parts of '}${source.file.path}, and differs from it in ${amount(differences.length, 'passage')}`,
    evidence,
  };
}

function titleOf({ file }: Markdown, { heading }: Passage): string {
  return heading ? quoted(file.slice(heading).replace(/^#+\s*/, ''), 40) : 'the opening';
}

function tell({ passages, own }: Difference, files: [Markdown, Markdown]): string {
  const at = passages[0] ? 0 : 1;
  const texts = files.map(({ file }, side) => (own[side]?.[0] ? oneLine(redact(file.slice(own[side][0]))) : ''));
  const shown = fromDifference(texts);
  const sides = files.flatMap(({ file }, side) => {
    const [unit, ...more] = own[side] ?? [];
    return unit
      ? `${file.where(unit.start)} has ${quoted(shown[side] ?? '', QUOTED_LENGTH)}${more.length > 0 ? ` and ${more.length} more` : ''}`
      : [];
  });
  const passage = passages[at];
  return `${passage ? titleOf(files[at], passage) : ''}: ${sides.length === 1 ? 'only ' : ''}${sides.join('; ')}`;
}

/** Drops most of a long common beginning, which would fill both quotations. */
function fromDifference([a = '', b = '']: string[]): string[] {
  let common = 0;
  while (common < a.length && a[common] === b[common]) common++;
  if (common <= LEAD_LENGTH || Math.max(a.length, b.length) <= QUOTED_LENGTH) return [a, b];
  const space = a.indexOf(' ', common - LEAD_LENGTH);
  const from = space !== -1 && space < common ? space + 1 : common - LEAD_LENGTH;
  return [a, b].map((text) => `…${text.slice(from)}`);
}
