import { isInside } from '../../core/paths.ts';
import type { Facts } from './facts.ts';

function livesOn(successor: Facts['successor']): boolean {
  return successor !== undefined && successor.how !== 'guess';
}

/**
 * A procedure that makes a file or tests for it in one step goes on to use it in the next. Of one document's missing
 * references, this picks those that the document knows to be absent, and those that went together with them.
 */
export function expectedAbsences(all: Facts[]): (facts: Facts) => boolean {
  const foreseen = all.filter(
    ({ document, wording, usage, successor }) =>
      document.kind !== 'instructions' &&
      document.kind !== 'rule' &&
      !livesOn(successor) &&
      (wording.optional || wording.made || usage?.role === 'makes' || usage?.role === 'probes'),
  );
  const paths = foreseen.map(({ former, tail }) => former?.path ?? tail);
  const removals = new Set(foreseen.filter(({ wording }) => wording.optional).map(({ former }) => former?.removal));
  return ({ former, tail, successor, reference, document }) =>
    reference.form !== 'link' &&
    !livesOn(successor) &&
    (paths.some((path) => isInside(former?.path ?? tail, path)) ||
      (document.kind === 'skill' && former !== undefined && removals.has(former.removal)));
}
