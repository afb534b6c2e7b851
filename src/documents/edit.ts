import { isUtf8 } from 'node:buffer';
import type { Fix, Observation, Range } from '../core/finding.ts';
import { nameOf } from '../core/paths.ts';
import type { Premise } from '../core/plan/plan.ts';
import type { Span, TextFile } from '../core/text/text-file.ts';
import { isGenerated } from '../formats/markdown/generated.ts';

export interface Replacement {
  span: Span;
  text: string;
}

export function placeOf(file: TextFile, span: Span): Range & Pick<Observation, 'file' | 'subject'> {
  return { file: file.path, ...rangeOf(file, span), subject: file.slice(span) };
}

function rangeOf(file: TextFile, { start, end }: Span): Range {
  const { line, column } = file.position(end);
  return { ...file.position(start), endLine: line, endColumn: column };
}

/** Undefined in generated text, where the next run of its generator would take the fix back, and if the file cannot hold it. */
export function textFix(
  file: TextFile,
  replacements: Replacement[],
  safe: boolean,
  premises: Premise[],
): Fix | undefined {
  if (replacements.some(({ span }) => isGenerated(file, span.start))) return undefined;
  if (!replacements.every((one) => fitsEncoding(file, one))) return undefined;
  const operations = replacements.map(({ span, text }) => file.replace(span, text));
  const edits = replacements.map(({ span, text }) => ({ file: file.path, ...rangeOf(file, span), text }));
  return { safety: safe ? 'safe' : 'review', operations, premises, edits };
}

/** A file that is neither UTF-8 nor UTF-16 does not say what it is. Only ASCII and its own bytes are sure to fit. */
function fitsEncoding(file: TextFile, { span, text }: Replacement): boolean {
  const others = text.match(/\P{ASCII}+/gu) ?? [];
  if (others.length === 0 || isUtf8(file.bytes) || file.encode(' ').length > 1) return true;
  const bytes = Buffer.from(file.bytes);
  return others.every((run) => file.slice(span).includes(run) && bytes.includes(Buffer.from(file.encode(run))));
}

/** Leaves a safe fix to a person if `doubt` gives a reason, which joins the evidence. */
export async function unlessInDoubt(
  observation: Observation,
  doubt: () => Promise<string | undefined>,
): Promise<Observation> {
  const reason = observation.fix?.safety === 'safe' ? await doubt() : undefined;
  return reason === undefined ? observation : forReview(observation, reason);
}

export function forReview<One extends Observation>(observation: One, reason: string): One {
  const { fix, evidence } = observation;
  return {
    ...observation,
    fix: fix && { ...fix, safety: 'review' },
    evidence: [...evidence, { text: `the fix needs review: ${reason}` }],
  };
}

/** The place of a finding about a file as a whole. */
export function wholeFile(file: string): Pick<Observation, 'file' | 'line' | 'column' | 'subject'> {
  return { file, line: 1, column: 1, subject: nameOf(file) };
}
