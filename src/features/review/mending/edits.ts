// Edits that come back are untrusted. Each stays inside a passage that has a finding, and the checks must agree with it.

import { groupBy } from '../../../core/collections.ts';
import type { Finding, Fix } from '../../../core/finding.ts';
import { textOrWithheld } from '../../../core/secrets/unknown.ts';
import { cutTo, oneLine } from '../../../core/text/phrases.ts';
import { type Replacement, textFix } from '../../../documents/edit.ts';
import type { Examination } from '../../../engine/examine.ts';
import { isFixable, withoutOverlaps } from '../../../engine/fix.ts';
import { asOffered } from '../../../engine/offers.ts';
import { type Fixable, proveFixes } from '../../../engine/prove-fixes.ts';
import { textAt, valueAt } from '../../../formats/data.ts';
import type { Passage } from '../passages.ts';
import { findQuote } from '../quotes.ts';
import type { Dropped } from '../reading/verify.ts';
import type { Repairable } from './brief.ts';

export interface Mended {
  /** The findings that the edits clear, and those with a safe fix. Together they add no finding. */
  chosen: Fixable[];
  dropped: Dropped[];
}

const LONGEST_ADDITION = 4000;

export async function verifyEdits(
  examination: Examination,
  repairables: Repairable[],
  items: unknown[],
  safe: Finding[],
): Promise<Mended> {
  const byId = new Map(repairables.map((one) => [one.passage.id, one]));
  const dropped: Dropped[] = [];
  const offered = new Map<Passage, Fixable[]>();
  for (const [id, edits] of groupBy(items, (item) => textAt(item, 'passage'))) {
    const repairable = byId.get(id);
    if (!repairable) {
      const reason = 'no passage with a finding has this id; its text may have changed since the request';
      dropped.push({ passage: cutTo(textOrWithheld(id), 40), reason });
      continue;
    }
    const { passage, findings } = repairable;
    const fix = fixOf(passage, edits, dropped);
    if (fix)
      offered.set(passage, findings.map((one) => asOffered(examination.project, { ...one, fix })).filter(isFixable));
  }

  const edited = [...offered.values()].flat();
  const { proven, harmful } = await proveFixes(examination, withoutOverlaps([...edited, ...safe.filter(isFixable)]));
  for (const [passage, fixes] of offered) {
    if (fixes.some((one) => proven.includes(one))) continue;
    const added = fixes.map((one) => harmful.get(one)).find(Boolean);
    dropped.push({ passage: passage.id, reason: added ? reasonOf(added) : 'its edits clear none of its findings' });
  }
  return { chosen: proven, dropped };
}

function reasonOf({ message }: Finding): string {
  return `after its edits this would be reported: ${message}`;
}

/** All the edits of a passage are one fix, since one edit may mend several findings and one finding may take several. */
function fixOf(passage: Passage, edits: unknown[], dropped: Dropped[]): Fix | undefined {
  const replacements: Replacement[] = [];
  for (const edit of edits) {
    const replacement = replacementOf(passage, edit);
    const overlaps = ({ span }: Replacement): boolean =>
      replacements.some((other) => other.span.start < span.end && span.start < other.span.end);
    if (typeof replacement === 'object' && !overlaps(replacement)) replacements.push(replacement);
    else {
      const reason = typeof replacement === 'string' ? replacement : 'it overlaps another edit';
      dropped.push({ passage: passage.id, quote: cutTo(oneLine(textOrWithheld(textAt(edit, 'old'))), 80), reason });
    }
  }
  if (replacements.length === 0) return undefined;
  const { file } = passage.document.markdown;
  const fix = textFix(file, replacements, false, []);
  if (!fix)
    dropped.push({ passage: passage.id, reason: 'its text is generated, or its encoding cannot hold the edit' });
  return fix;
}

/** Or why there is none. */
function replacementOf(passage: Passage, edit: unknown): Replacement | string {
  const { file } = passage.document.markdown;
  const [old, given] = [textAt(edit, 'old'), valueAt(edit, 'new')];
  if (typeof given !== 'string') return 'it has no text "new"';
  const within = file.slice(passage);
  const found = findQuote(within, old);
  if (!found) return 'the old text is not in the passage';
  if (findQuote(within, old, found.end)) return 'the old text stands more than once in the passage';
  // The quotation was matched without the white space around it, so its replacement loses the same.
  const [lead = '', tail = ''] = [/^\s*/.exec(old)?.[0], old.slice(old.trimEnd().length)];
  const whole = given.replace(/\r\n?/g, '\n');
  const body = whole.startsWith(lead) ? whole.slice(lead.length) : whole;
  const text = tail !== '' && body.endsWith(tail) ? body.slice(0, -tail.length) : body;
  if (text.length > old.length + LONGEST_ADDITION) return 'it adds too much for a correction';
  if (textOrWithheld(text) !== text || text.includes('[REDACTED:'))
    return 'it would write a secret, or the mask of one';
  if (text.includes('harness-gc-ignore')) return 'it would silence a finding, and not mend it';

  const span = { start: passage.start + found.start, end: passage.start + found.end };
  const lines = { start: file.lineAround(span.start).start, end: file.lineAround(span.end).end };
  const emptiesLines = text === '' && file.slice(lines).trim() === file.slice(span);
  return { span: emptiesLines ? file.withLineEnd(lines) : span, text };
}
