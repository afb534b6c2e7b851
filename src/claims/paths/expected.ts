import type { Change } from '../../core/history.ts';
import { lazy } from '../../core/memo.ts';
import { isInside } from '../../core/paths.ts';
import { type Cue, cuesAround } from '../../documents/cues.ts';
import { isInstructions } from '../../documents/document.ts';
import type { Facts } from './facts.ts';

function livesOn(successor: Facts['successor']): boolean {
  return successor !== undefined && successor.how !== 'guess';
}

/**
 * A procedure that makes a file or tests for it in one step goes on to use it in the next. Of one document's missing
 * references, this picks those that the document knows to be absent, and those that went together with them.
 */
export function expectedAbsences(all: Facts[]): (facts: Facts) => boolean {
  const foreseen = lazy(() => foreseenIn(all));
  return ({ former, tail, successor, reference, document }) =>
    reference.form !== 'link' &&
    !livesOn(successor) &&
    (foreseen().paths.some((path) => isInside(former?.path ?? tail, path)) ||
      (document.kind === 'skill' && former !== undefined && foreseen().removals.has(former.removal)));
}

function foreseenIn(all: Facts[]): { paths: string[]; removals: Set<Change | undefined> } {
  const inProcedures = all.filter(
    ({ document, successor }) => !isInstructions(document) && document.kind !== 'rule' && !livesOn(successor),
  );
  const worded = ({ document, reference }: Facts): Cue[] => cuesAround(document.markdown, reference);
  const foreseen = inProcedures.filter((facts) =>
    [...facts.cues, ...worded(facts)].some((cue) => cue === 'optional' || cue === 'made'),
  );
  const paths = foreseen.map(({ former, tail }) => former?.path ?? tail);
  const removals = new Set(
    foreseen.filter((one) => worded(one).includes('optional')).map(({ former }) => former?.removal),
  );
  return { paths, removals };
}
