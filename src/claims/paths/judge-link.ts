import { extensionOf } from '../../core/paths.ts';
import { isPlaceholder } from '../../documents/wording.ts';
import { DOUBTS } from './doubts.ts';
import type { Facts } from './facts.ts';
import { isNear } from './twin.ts';
import { doubt, foreignDoubt, type Tally, type Verdict } from './verdict.ts';

/** A link claims more than a word does: its target is meant to be there. Undefined when the link is fine. */
export function judgeLink(facts: Facts, tally: Tally): Verdict | undefined {
  const { former, twin, ignored, wording, reference, document, tail, successor } = facts;
  const moved = successor?.how === 'moved';
  if (ignored && !(moved && ignored === 'by-type')) return undefined;
  if (former?.anchored) return { severity: 'error' };

  // A documentation site has routes and generated pages of its own.
  const isRoute =
    reference.path.startsWith('/') ||
    extensionOf(tail) === 'html' ||
    (extensionOf(tail) === '' && !reference.path.includes('/'));
  if (isRoute && twin?.differs !== 'case') return undefined;
  if (document.standing.is === 'portable' && document.kind !== 'skill') return undefined;
  if (former && moved && !former.ambiguous) return { severity: 'warning' };
  if (document.kind === 'reading') return doubt(DOUBTS.unproven);
  if (isNear(twin)) return { severity: 'warning' };
  if (isPlaceholder(reference.path) || wording.example) return doubt(DOUBTS.example);
  const reason = wording.made ? DOUBTS.made : foreignDoubt(tally);
  return reason ? doubt(reason) : { severity: 'warning' };
}
