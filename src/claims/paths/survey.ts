import type { CheckContext } from '../../core/check.ts';
import { mapAsync } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { discover } from '../../documents/discover.ts';
import type { Document } from '../../documents/document.ts';
import { referencesOf } from '../../documents/references/extract.ts';
import type { Reference } from '../../documents/references/reference.ts';
import { expectedAbsences } from './expected.ts';
import { type Facts, gatherFacts } from './facts.ts';
import { findMissing, isPlainlyThere } from './resolve.ts';
import { type Tally, tallyOf } from './tally.ts';

/** The references of one document that are meant as paths of this project. */
export interface Survey {
  present: Reference[];
  missing: Facts[];
  tally: Tally;
  /** The document itself makes the path, or allows for its absence. */
  isExpected(facts: Facts): boolean;
}

export const surveyOf = memo((context: CheckContext) => memo((document: Document) => survey(context, document)));

/** Of a document together with its `parts`, so that a page which `trim` made is not judged by its few paths alone. */
export async function wholeTallyOf(context: CheckContext, document: Document): Promise<Tally> {
  const { parts } = document;
  const others = parts ? (await discover(context)).documents.filter(({ markdown }) => parts.includes(markdown)) : [];
  const surveys = await Promise.all([document, ...others].map(surveyOf(context)));
  const sumOf = (key: keyof Tally): number => surveys.reduce((sum, { tally }) => sum + tally[key], 0);
  return { known: sumOf('known'), unknown: sumOf('unknown') };
}

async function survey(context: CheckContext, document: Document): Promise<Survey> {
  const references = referencesOf(document.markdown).filter(({ path }) => path !== '');
  const open = new Set(references.filter((reference) => !isPlainlyThere(context.snapshot, document, reference)));
  const plain = references.filter((reference) => !open.has(reference));
  const doubtful = [...open].filter(({ whole }) => !whole || open.has(whole));
  // Only what is not plainly there needs history.
  const { found, missing } =
    doubtful.length > 0 ? await resolve(context, document, doubtful) : { found: [], missing: [] };
  const hasHistory = missing.length > 0 && (await context.history.gap()) === undefined;
  return {
    present: [...plain, ...found],
    missing,
    tally: tallyOf(plain, missing, hasHistory),
    isExpected: expectedAbsences(missing),
  };
}

async function resolve(
  context: CheckContext,
  document: Document,
  references: Reference[],
): Promise<{ found: Reference[]; missing: Facts[] }> {
  const past = await context.history.past();
  const found: Reference[] = [];
  // Where words with spaces between them are one path, their parts are none.
  const wholes = new Set<Reference | undefined>();
  const gathered = await mapAsync(references, (reference) => {
    const missing = findMissing(context.snapshot, past, document, reference);
    if (!missing && (reference.form === 'link' || reference.form === 'tree')) found.push(reference);
    if (reference.hasSpaces && (!missing || missing.namesakes.length > 0)) wholes.add(reference);
    return missing && gatherFacts(context, past, missing);
  });
  const all = gathered.filter((facts) => facts !== undefined);
  for (const { reference } of all) if (reference.hasSpaces) wholes.add(reference);
  return { found, missing: all.filter(({ reference }) => !reference.whole || !wholes.has(reference.whole)) };
}
