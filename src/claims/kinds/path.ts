import type { CheckContext } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { nameOf, parentOf } from '../../core/paths.ts';
import { mayBeWish } from '../../documents/cues.ts';
import { isCopyable } from '../../documents/document.ts';
import { isCommonName } from '../../documents/names.ts';
import type { Reference } from '../../documents/references/reference.ts';
import { isCode } from '../../formats/source/definitions.ts';
import type { Claim, ClaimKind } from '../engine/claim.ts';
import { hasMovedOut, leftWithPackage, lostFolders, PACKAGE_LEFT } from '../engine/moved-out.ts';
import { linesWrittenBy, REWRITTEN } from '../engine/rewritten.ts';
import { describe } from '../paths/describe.ts';
import { type Facts, isNamedBeside } from '../paths/facts.ts';
import { signsOfLink } from '../paths/links.ts';
import { signsOfUnknown } from '../paths/never-there.ts';
import { signsOfFormer } from '../paths/once-there.ts';
import { firstOf, isBare, mayBeRunTimeFile } from '../paths/shape.ts';
import { surveyOf, wholeTallyOf } from '../paths/survey.ts';
import { isMostlyUnknown } from '../paths/tally.ts';
import { programsOf } from '../symbols/own-programs.ts';

/** A file or folder that a document names, links to or runs. */
export interface PathClaim extends Claim {
  reference: Reference;
  /** What the resolver found out about it. Undefined if it is there. */
  facts: Facts | undefined;
}

export const path: ClaimKind<PathClaim> = {
  async extract(document, context) {
    const { present, missing } = await surveyOf(context)(document);
    const claim = (reference: Reference, facts?: Facts): PathClaim => {
      const { start, end, block, code, label } = reference;
      return { start, end, document, block, code, label, reference, facts };
    };
    return [...present.map((reference) => claim(reference)), ...missing.map((facts) => claim(facts.reference, facts))];
  },

  async holds({ facts }, world) {
    if (!facts?.former || !world.sources) return !facts;
    const { path, isFolder } = facts.former;
    return (await world.list(parentOf(path))).includes(nameOf(path) + (isFolder ? '/' : ''));
  },

  sources({ facts, reference }) {
    const former = facts?.former;
    // A link that led nowhere before is not broken by the loss of a file that only has its name.
    const isNamesake = reference.form === 'link' && former?.removal.isJudged && !former.anchored;
    return former && !isNamesake ? { brokenBy: former.removal } : { paths: [] };
  },

  async mayBeBrokenIn({ markdown: { file } }, context) {
    return (await lostWordsOf(context)).some((word) => file.text.includes(word));
  },

  async describe(claim, broke, context) {
    const { facts, document, reference } = claim;
    if (!facts) return undefined;
    const [{ isExpected }, tally] = await Promise.all([surveyOf(context)(document), wholeTallyOf(context, document)]);
    const isLink = reference.form === 'link';
    const signs = isLink
      ? signsOfLink(facts, tally)
      : facts.former
        ? signsOfFormer(facts, facts.former)
        : signsOfUnknown(context.snapshot.paths, facts, tally, context.base !== undefined);
    if (!signs) return undefined;
    const { file } = document.markdown;
    const isUntouched = broke?.story === 'untouched';
    // A link or a command cannot tell of the past, and the gate has its own rule.
    const mayTell = broke && !isUntouched && !broke.change.isJudged && !isLink && reference.block.kind === 'paragraph';
    const doubt = firstOf(
      [mayTell && (await linesWrittenBy(broke, claim)).includes(file.slice(file.lineAround(claim.start))), REWRITTEN],
      [await isSampleArgument(context, facts), 'it may be a sample argument'],
      [await isOfLostPackage(context, facts), PACKAGE_LEFT],
      [isExpected(facts), 'another step of this file makes it, or allows for its absence'],
      [!isLink && broke && !isUntouched && isMostlyUnknown(tally), 'most paths in this file never existed here'],
      [
        !isLink && (!isUntouched || signs.isNeverError || reference.form === 'tree') && facts.isAmongStrangers(),
        'most of the names beside it never existed here',
      ],
    );
    // No wording explains why a source file that stood there until this change should be absent.
    const isLostSource = broke?.isProven && isCode(facts.former?.path ?? '') && reference.block.kind !== 'code';
    const decisiveCues = isLostSource
      ? signs.decisiveCues?.filter((cue) => facts.cues.includes(cue))
      : signs.decisiveCues;
    return {
      ...(await describe(context, facts)),
      ...signs,
      decisiveCues,
      isAdvisory: await mayLeadIntoMovedPackage(context, facts),
      mayBeMeant: mayBeMeant(facts),
      doubt: signs.doubt ?? doubt,
    };
  },
};

/** `tests/unit/` is still right inside a package that has moved out. `tools/cli/tests/unit/` is not. */
async function mayLeadIntoMovedPackage(context: CheckContext, { former, reference }: Facts): Promise<boolean> {
  return former !== undefined && reference.form !== 'link' && hasMovedOut(context, former.base);
}

/** The same in hindsight, for a path that does not say where the package stood. */
async function isOfLostPackage(
  context: CheckContext,
  { document, former, reference, successor }: Facts,
): Promise<boolean> {
  if (!former || former.anchored || context.base || reference.form === 'link') return false;
  if (context.snapshot.paths.hasFolder(former.base) || (successor && successor.how !== 'guess')) return false;
  return leftWithPackage(context, document, former.base, former.removal);
}

/** A manual shows how to call the project's own program, on any file. */
async function isSampleArgument(context: CheckContext, { document, usage }: Facts): Promise<boolean> {
  if (document.kind !== 'reading' || usage?.role !== 'reads') return false;
  return (await programsOf(context)).has(nameOf(usage.command.words[0]?.value ?? ''));
}

/** Without history, only a path that says where it is, and that nothing is likely to make, is surely a mistake. */
function mayBeMeant(facts: Facts): boolean {
  const { document, reference, tail, usage, twin, successor } = facts;
  if (reference.form === 'link' || usage?.role === 'loads') return false;
  // `node ./index.js` shows how to run any script.
  if (usage?.role === 'runs') return !tail.includes('/') && isCommonName(tail);
  const meant = successor ?? twin;
  const isToldApart = meant !== undefined && isNamedBeside(facts, meant.path);
  const mayBeMade = !isCode(tail) && (isCopyable(document) || tail.startsWith('.') || mayBeRunTimeFile(tail));
  return isBare(facts) || isToldApart || mayBeMade || (!facts.former && mayBeWish(document.markdown, reference));
}

/** The first word of each name that the judged change took away. A path may lack its extension, and a link may encode the rest. */
const lostWordsOf = memo(async (context: CheckContext): Promise<string[]> => {
  const lost = [...(await context.history.past()).uncommitted.removed(), ...(await lostFolders(context))];
  return unique(lost.map((one) => /^\.?[\w-]*/.exec(nameOf(one))?.[0] ?? ''));
});
