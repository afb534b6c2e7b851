import { extensionOf } from '../../core/paths.ts';
import type { Cue } from '../../documents/cues.ts';
import { isPlaceholder } from '../../documents/names.ts';
import type { Facts } from './facts.ts';
import type { Signs } from './shape.ts';
import { isMostlyUnknown, type Tally } from './tally.ts';
import { isNear } from './twin.ts';

/** A link is meant to lead somewhere, whatever else its sentence says. */
const NO_EXCUSE: Cue[] = ['past', 'dated', 'sample', 'optional', 'elsewhere'];

/** Undefined when the link is fine. */
export function signsOfLink(facts: Facts, tally: Tally): Signs | undefined {
  const { former, twin, ignored, reference, document, tail, successor, namesakes } = facts;
  const moved = successor?.how === 'moved';
  if (ignored && !(moved && ignored === 'by-type')) return undefined;
  const certain: Signs = { ignoredCues: [...NO_EXCUSE, 'example', 'made'], withoutProof: 'warning' };
  if (former?.anchored) return certain;

  // A documentation site has routes and generated pages of its own.
  const isRoute =
    reference.path.startsWith('/') ||
    extensionOf(tail) === 'html' ||
    (extensionOf(tail) === '' && !reference.path.includes('/'));
  if (isRoute && twin?.differs !== 'case') return undefined;
  if (document.standing.is === 'portable' && document.kind !== 'skill') return undefined;
  const hasWrongDepth = reference.path.startsWith('../') && tail.includes('/') && namesakes.length === 1;
  const isReading = document.kind === 'reading';
  if ((moved && !former?.ambiguous) || hasWrongDepth || (isNear(twin) && !isReading))
    return { ...certain, isNeverError: true };
  const isWeak = isReading || isPlaceholder(reference.path) || isMostlyUnknown(tally);
  return {
    ignoredCues: NO_EXCUSE,
    decisiveCues: ['example', 'made'],
    cues: facts.cues,
    isNeverError: true,
    doubt: isWeak && former ? 'only its end is that of a former path' : undefined,
    withoutProof: isWeak ? 'info' : 'warning',
  };
}
