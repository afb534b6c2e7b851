import type { CheckContext } from '../../core/check.ts';
import { nameOf } from '../../core/paths.ts';
import { isCopyable, isPageOfSkill } from '../../documents/document.ts';
import type { Break, Circumstance, Claim, Fault } from './claim.ts';

/** Each completes "not certain: …". */
export const CIRCUMSTANCE_MEANINGS: Record<Circumstance, string> = {
  account: 'the page may be a plan or a lesson',
  told: 'the change may be telling of the removal',
  broughtIn: 'the skill may come from another project',
  alone: 'it never held, and nothing near it shows what was meant',
  inPassing: 'the sentence is newer than the loss, and may be telling of it',
  loose: 'so loose a name may live on in another form or place',
};

/** Those that the kind has found, and those that are the same for every kind. */
export async function circumstancesOf(
  context: CheckContext,
  claim: Claim,
  broke: Break | undefined,
  fault: Fault,
): Promise<Circumstance[]> {
  const { circumstance } = fault;
  // Where history is cut short, most of what seems never to have held once did.
  const isKnown = circumstance !== 'alone' || (await context.history.gap()) === undefined;
  const found: [Circumstance | undefined, boolean][] = [
    [circumstance, isKnown],
    ['account', mayBeAccount(claim, fault)],
    ['told', mayTellOf(broke, claim, fault)],
    ['broughtIn', mayBeBroughtIn(context, broke, claim)],
  ];
  return found.flatMap(([name, holds]) => (name && holds ? name : []));
}

/** A page that instructions only point to may be a plan or a lesson, whose sentences rightly name what is gone for good. */
function mayBeAccount({ document, block, label }: Claim, { repair }: Fault): boolean {
  const isFollowed = repair !== undefined && repair.basis !== 'guess';
  return document.kind === 'reading' && !isPageOfSkill(document) && block.kind !== 'code' && !label && !isFollowed;
}

/**
 * Who writes a name in the change that removes it may be telling of that, in any language. A link or a command cannot,
 * and an account of a rename gives the new name too.
 */
function mayTellOf(broke: Break | undefined, { block, document }: Claim, { ignoredCues, repair }: Fault): boolean {
  if (!broke?.change.isJudged || block.kind === 'code' || ignoredCues === 'all' || ignoredCues?.includes('past'))
    return false;
  return repair?.basis !== 'verified' || document.markdown.file.slice(block).includes(nameOf(repair.text));
}

/** A new skill that names what the project lost earlier often comes from the library that took it over. */
function mayBeBroughtIn({ base }: CheckContext, broke: Break | undefined, { document }: Claim): boolean {
  const isOfSkill = isCopyable(document) || isPageOfSkill(document);
  return !!broke && !broke.change.isJudged && isOfSkill && base?.snapshot.paths.hasFile(document.path) === false;
}
