import { unique } from '../../core/collections.ts';
import type { Observation } from '../../core/finding.ts';
import { cuesAround } from '../../documents/cues.ts';
import type { Document } from '../../documents/document.ts';
import { wholeFile } from '../../documents/edit.ts';
import { isSample, mayBeRunTimeFile } from './shape.ts';
import type { Stale } from './stale.ts';
import type { Survey } from './survey.ts';
import { isMostlyUnknown, isUnknown } from './tally.ts';

const FEWEST_DEAD = 5;
const MOST_NAMED = 3;

/** Where most of a document's paths are dead, that is the news, and the single findings only prove it. */
export function withSharedCause({ present }: Survey, stale: Stale[]): Stale[] {
  const shown = new Set(stale.filter(({ observation }) => observation.severity !== 'info'));
  const causes = new Set([...shown].map(({ observation }) => observation.cause));
  const hasOneCause = causes.size === 1 && !causes.has(undefined);
  if (shown.size < FEWEST_DEAD || shown.size <= present.length || hasOneCause) return stale;
  const cause = `most of the paths in ${stale[0]?.observation.file} lead nowhere`;
  return stale.map((one) => (shown.has(one) ? { ...one, observation: { ...one.observation, cause } } : one));
}

/** Instructions at the root that were copied from another project. No single path proves that, but their number does. */
export function aboutWholeFile(document: Document, { tally }: Survey, stale: Stale[]): Observation | undefined {
  if (document.kind !== 'instructions' || document.homes[0] !== '' || !isMostlyUnknown(tally)) return undefined;
  const unexcused = stale.filter(
    ({ facts }) =>
      isUnknown(facts) &&
      !isSample(facts) &&
      !mayBeRunTimeFile(facts.tail) &&
      facts.cues.length + cuesAround(document.markdown, facts.reference).length === 0,
  );
  const names = unique(unexcused.map(({ facts }) => facts.tail));
  if (!isMostlyUnknown({ known: tally.known, unknown: names.length })) return undefined;
  return {
    severity: 'warning',
    ...wholeFile(document.path),
    message: `most of the files that ${document.path} names never existed here; it may be written for another project`,
    evidence: [
      { text: `no commit ever had ${names.length} of them, such as ${names.slice(0, MOST_NAMED).join(', ')}` },
    ],
  };
}
