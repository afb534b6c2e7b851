import { beforeEdit, type CheckContext, type Problem } from '../../core/check.ts';
import { mapAsync } from '../../core/collections.ts';
import type { Evidence, Fix, Observation } from '../../core/finding.ts';
import { cuesAround } from '../../documents/cues.ts';
import { discover } from '../../documents/discover.ts';
import type { Document } from '../../documents/document.ts';
import { placeOf, textFix, unlessInDoubt } from '../../documents/edit.ts';
import { changeEvidence } from '../../documents/evidence.ts';
import { Reader } from '../../documents/reader.ts';
import { circumstancesOf } from './circumstances.ts';
import type { Blame, Break, Claim, ClaimKind, Fault } from './claim.ts';
import { grade, gradeInGate, type Verdict } from './grade.ts';
import { heldInFormerPlace, originOf } from './judged-change.ts';
import { whyElsewhere } from './other-place.ts';
import { claimsInReach, documentsInReach } from './reach.ts';
import { traceBreak } from './trace.ts';
import { today } from './world.ts';

/** What became of all claims of one kind. */
export interface Judged {
  observations: Observation[];
  /** How many claims the files could answer. */
  references: number;
  problems?: Problem[];
  /** What weakens the result, such as a search that reached its limit. */
  notes?: string[];
}

/** Extracts a kind's claims from every document, or from those given, and reports those that are false today. */
export async function judgeKind<Own extends Claim>(
  context: CheckContext,
  kind: ClaimKind<Own>,
  documents?: Document[],
): Promise<Judged> {
  const { found, references, problems } = await judgeClaims(context, kind, documents);
  return { observations: found.map(({ observation }) => observation), references, problems };
}

/** The same with the claims themselves, for a check that goes on to sort or join the findings. */
export async function judgeClaims<Own extends Claim>(
  current: CheckContext,
  kind: ClaimKind<Own>,
  given?: Document[],
): Promise<{
  held: Own[];
  found: { claim: Own; observation: Observation }[];
  references: number;
  problems: Problem[];
}> {
  const context = beforeEdit(current);
  const documents = await documentsInReach(context, kind, given ?? (await discover(current)).documents);
  const reader = new Reader(current);
  const world = { ...today(current, reader), context };
  const all = (await Promise.all(documents.map((document) => kind.extract(document, context)))).flat();
  const claims = await claimsInReach(context, kind, all);
  const truths = await Promise.all(claims.map((claim) => kind.holds(claim, world)));
  const untrue = claims.filter((_, at) => truths[at] === false);
  await kind.prepare?.(untrue);
  const observations = await mapAsync(untrue, (claim) => judgeFalseClaim(context, kind, claim));
  const held = claims.filter((_, at) => truths[at]);
  return {
    held,
    found: untrue.flatMap((claim, at) => (observations[at] ? { claim, observation: observations[at] } : [])),
    references: held.length + untrue.length,
    problems: reader.problems,
  };
}

/** Undefined when the claim is not worth a word, or was false before the judged change. */
async function judgeFalseClaim<Own extends Claim>(
  context: CheckContext,
  kind: ClaimKind<Own>,
  claim: Own,
): Promise<Observation | undefined> {
  const { base } = context;
  if (!base) return observe(context, kind, claim, await traceBreak(context, kind, claim));
  const origin = await originOf(context, base, claim);
  const isNew = origin === 'added' || origin === 'repeated';
  const broke = await traceBreak(context, kind, claim, isNew ? undefined : 0);
  if (broke?.change.isJudged && origin === 'kept') {
    // Git has no old text of the user's own files, which no change touches.
    const story = broke.story === 'late' ? 'untouched' : broke.story;
    return observe(context, kind, claim, { ...broke, story, isProven: true }, 'broke');
  }
  if (broke?.change.isJudged || origin === 'added') return observe(context, kind, claim, broke, 'wrote');
  if (isNew) return observe(context, kind, claim, broke, 'repeated');
  const isDisplaced = await heldInFormerPlace(context, base, kind, claim);
  return isDisplaced ? observe(context, kind, claim, undefined, 'wrote') : undefined;
}

async function observe<Own extends Claim>(
  context: CheckContext,
  kind: ClaimKind<Own>,
  claim: Own,
  broke: Break | undefined,
  blame?: Blame,
): Promise<Observation | undefined> {
  if (kind.needsProof && (!broke || broke.story === 'late')) return undefined;
  const fault = await kind.describe(claim, broke, context);
  if (!fault) return undefined;

  const { markdown } = claim.document;
  const { cues = [], ignoredCues = [] } = fault;
  const worded = ignoredCues === 'all' ? [] : cuesAround(markdown, claim).filter((cue) => !ignoredCues.includes(cue));
  const rows = [...worded, ...cues, ...(await circumstancesOf(context, claim, broke, fault))];
  const graded = { story: broke?.story, rows, fault };
  const plain = grade(graded);
  const verdict = blame ? gradeInGate(blame, graded) : plain;
  if (!verdict) return undefined;
  const mayMeanOther = fault.repair?.needsProof || (worded.length + cues.length > 0 && !fault.repair?.leadsHere);
  const isFixable = plain?.severity === 'error' || blame === 'broke' || !mayMeanOther;
  const place = placeOf(markdown.file, fault.span ?? claim);
  const written = { text: 'written', place: { file: place.file, line: place.line } };
  const observation: Observation = {
    severity: verdict.severity,
    ...place,
    message: fault.message,
    evidence: evidenceOf(broke, fault, verdict, blame && blame !== 'broke' ? [written] : []),
    suggestion: fault.repair?.text,
    // That a fault stops a change does not make its remedy any safer.
    fix: plain && isFixable ? fixOf(claim, fault, plain) : undefined,
    cause: fault.cause,
    size: fault.size,
    ...(blame && { isOfChange: true }),
  };
  if (fault.repair?.leadsHere) return observation;
  return unlessInDoubt(observation, () => whyElsewhere(context, markdown, claim));
}

function evidenceOf(broke: Break | undefined, fault: Fault, { doubt }: Verdict, writing: Evidence[]): Evidence[] {
  const { verb, changed, evidence = [] } = fault;
  const touched = broke?.change.isJudged ? broke.change.touched() : [];
  const file = changed ?? broke?.before.sources?.find((path) => touched.includes(path));
  return [
    ...(broke && verb !== undefined ? [changeEvidence(verb, broke.change, file)] : []),
    ...evidence,
    ...writing,
    ...(doubt === undefined ? [] : [{ text: `not certain: ${doubt}` }]),
  ];
}

/** Where the fault or its remedy is only a possibility, the remedy is a suggestion and no fix. */
function fixOf(claim: Claim, { repair, span = claim }: Fault, { severity }: Verdict): Fix | undefined {
  if (!repair || repair.basis === 'guess' || severity === 'info') return undefined;
  const { edits = [{ span, text: repair.text }], premises = [] } = repair;
  const isSafe = repair.basis === 'verified' && severity === 'error';
  return edits.length === 0 ? undefined : textFix(claim.document.markdown.file, edits, isSafe, premises);
}
