import type { CheckContext, Problem } from '../../core/check.ts';
import type { Evidence, Fix, Observation } from '../../core/finding.ts';
import { cuesAround } from '../../documents/cues.ts';
import { discover } from '../../documents/discover.ts';
import type { Document } from '../../documents/document.ts';
import { placeOf, textFix, unlessInDoubt } from '../../documents/edit.ts';
import { changeEvidence } from '../../documents/evidence.ts';
import { Reader } from '../../documents/reader.ts';
import type { Break, Claim, ClaimKind, Fault } from './claim.ts';
import { grade, type Verdict } from './grade.ts';
import { whyElsewhere } from './other-place.ts';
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
  context: CheckContext,
  kind: ClaimKind<Own>,
  given?: Document[],
): Promise<{
  held: Own[];
  found: { claim: Own; observation: Observation }[];
  references: number;
  problems: Problem[];
}> {
  const documents = given ?? (await discover(context)).documents;
  const reader = new Reader(context);
  const world = today(context, reader);
  const claims = (await Promise.all(documents.map((document) => kind.extract(document, context)))).flat();
  const truths = await Promise.all(claims.map((claim) => kind.holds(claim, world)));
  const untrue = claims.filter((_, at) => truths[at] === false);
  const observations = await Promise.all(untrue.map((claim) => judgeFalseClaim(context, kind, claim)));
  const held = claims.filter((_, at) => truths[at]);
  return {
    held,
    found: untrue.flatMap((claim, at) => (observations[at] ? { claim, observation: observations[at] } : [])),
    references: held.length + untrue.length,
    problems: reader.problems,
  };
}

/** Undefined when the claim is not worth a word. */
async function judgeFalseClaim<Own extends Claim>(
  context: CheckContext,
  kind: ClaimKind<Own>,
  claim: Own,
): Promise<Observation | undefined> {
  const broke = await traceBreak(context, kind, claim);
  if (kind.needsProof && (!broke || broke.story === 'late')) return undefined;
  const fault = await kind.describe(claim, broke, context);
  if (!fault) return undefined;

  const { markdown } = claim.document;
  const { cues = [], ignoredCues = [] } = fault;
  const worded = ignoredCues === 'all' ? [] : cuesAround(markdown, claim).filter((cue) => !ignoredCues.includes(cue));
  const verdict = grade(broke?.story, [...worded, ...cues], fault);
  if (!verdict) return undefined;
  const observation: Observation = {
    severity: verdict.severity,
    ...placeOf(markdown.file, fault.span ?? claim),
    message: fault.message,
    evidence: evidenceOf(broke, fault, verdict),
    suggestion: fault.repair?.text,
    fix: fixOf(claim, fault, verdict),
    cause: fault.cause,
  };
  if (fault.repair?.leadsHere) return observation;
  return unlessInDoubt(observation, () => whyElsewhere(context, markdown, claim));
}

function evidenceOf(broke: Break | undefined, { verb, evidence = [] }: Fault, { doubt }: Verdict): Evidence[] {
  return [
    ...(broke && verb !== undefined ? [changeEvidence(verb, broke.change)] : []),
    ...evidence,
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
