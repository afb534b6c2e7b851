import type { Fix, Observation } from '../core/finding.ts';
import { nameOf } from '../core/paths.ts';
import type { Premise } from '../core/plan/plan.ts';
import type { Span, TextFile } from '../core/text/text-file.ts';
import { isGenerated } from '../formats/markdown/generated.ts';

export interface Replacement {
  span: Span;
  text: string;
}

export function placeOf(file: TextFile, span: Span): Pick<Observation, 'file' | 'line' | 'column' | 'subject'> {
  return { file: file.path, ...file.position(span.start), subject: file.slice(span) };
}

/** Undefined in generated text, where the next run of its generator would take the fix back. */
export function textFix(
  file: TextFile,
  replacements: Replacement[],
  safe: boolean,
  premises: Premise[],
): Fix | undefined {
  if (replacements.some(({ span }) => isGenerated(file, span.start))) return undefined;
  const operations = replacements.map(({ span, text }) => file.replace(span, text));
  return { safety: safe ? 'safe' : 'review', operations, premises };
}

/** The place of a finding about a file as a whole. */
export function wholeFile(file: string): Pick<Observation, 'file' | 'line' | 'column' | 'subject'> {
  return { file, line: 1, column: 1, subject: nameOf(file) };
}
