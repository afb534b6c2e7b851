import type { CheckContext } from '../../core/check.ts';
import type { Observation } from '../../core/finding.ts';
import type { Past } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { extensionOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { discover } from '../../documents/discover.ts';
import type { Document } from '../../documents/document.ts';
import { unlessInDoubt } from '../../documents/edit.ts';
import { referencesOf } from '../../documents/references/extract.ts';
import type { Reference } from '../../documents/references/reference.ts';
import { whyElsewhere } from '../engine/other-place.ts';
import { describe } from './describe.ts';
import { DOUBTS } from './doubts.ts';
import { expectedAbsences } from './expected.ts';
import { type Facts, gatherFacts } from './facts.ts';
import { judgeFormer } from './judge-former.ts';
import { judgeLink } from './judge-link.ts';
import { judgeUnknown } from './judge-unknown.ts';
import { findMissing, isPlainlyThere } from './resolve.ts';
import { doubt, type Tally, type Verdict } from './verdict.ts';

/** Which check a reference belongs to. */
type Use = 'path' | 'link' | 'script';

interface StaleReferences {
  stale: { use: Use; facts: Facts; observation: Observation }[];
  /** How many references named something of this project, now or once. */
  checked: Record<Use, number>;
}

export async function staleReferencesOf(
  context: CheckContext,
  use: Use,
): Promise<{ observations: Observation[]; references: number }> {
  const { stale, checked } = await staleReferences(context);
  return {
    observations: stale.filter((one) => one.use === use).map(({ observation }) => observation),
    references: checked[use],
  };
}

export async function missingReferencesOf(context: CheckContext): Promise<StaleReferences['stale']> {
  return (await staleReferences(context)).stale;
}

/** Judges every path in every document, once for all checks. */
const staleReferences = memo(async (context: CheckContext): Promise<StaleReferences> => {
  const { documents } = await discover(context);
  const result: StaleReferences = { stale: [], checked: { path: 0, link: 0, script: 0 } };
  // What needs no history comes first, while git is still reading it.
  const doubtful = documents.map((document) => {
    const references = referencesOf(document.markdown).filter(({ path }) => path !== '');
    const open = new Set(references.filter((reference) => !isPlainlyThere(context.snapshot, document, reference)));
    const present = references.filter((reference) => !open.has(reference));
    result.checked.path += present.length;
    return {
      document,
      open: [...open].filter(({ whole }) => !whole || open.has(whole)),
      known: present.filter(isTelling).length,
    };
  });
  if (doubtful.every(({ open }) => open.length === 0)) return result;

  const past = await context.history.past();
  const hasHistory = (await context.history.gap()) === undefined;
  const gathered = await Promise.all(
    doubtful.map(({ document, open }) => factsAbout(context, past, document, open, result)),
  );
  for (const [at, all] of gathered.entries()) {
    const telling = all.filter(({ reference }) => isTelling(reference));
    const unknown = new Set(
      telling.filter(({ former, ignored, twin }) => !former && !ignored && !twin).map(({ tail }) => tail),
    );
    const tally = {
      known: (doubtful[at]?.known ?? 0) + telling.filter(({ former }) => former).length,
      unknown: hasHistory ? unknown.size : 0,
    };
    const reported = new Set<Reference | undefined>();
    const isExpected = expectedAbsences(all);
    for (const facts of all) {
      const { reference, usage } = facts;
      // A dead folder in a tree speaks for the entries below it.
      if (reference.parent && reported.has(reference.parent)) {
        reported.add(reference);
        continue;
      }
      const judged = judge(context.snapshot.paths, facts, tally);
      if (!judged) continue;
      const verdict = judged.severity !== 'info' && isExpected(facts) ? doubt(DOUBTS.expected) : judged;
      if (verdict.severity !== 'info') reported.add(reference);
      const use = reference.form === 'link' ? 'link' : usage?.role === 'runs' ? 'script' : 'path';
      result.checked[use]++;
      result.stale.push({ use, facts, observation: describe(context.snapshot.paths, facts, verdict, hasHistory) });
    }
  }
  await Promise.all(
    result.stale.map(async (one) => {
      const { document, reference } = one.facts;
      // A link or an import leads into this tree, whatever the words around it say.
      if (reference.form === 'link' || reference.form === 'import') return;
      one.observation = await unlessInDoubt(one.observation, () => whyElsewhere(context, document.markdown, reference));
    }),
  );
  return result;
});

function judge(paths: PathIndex, facts: Facts, tally: Tally): Verdict | undefined {
  if (facts.wording.saysGone) return undefined;
  if (facts.reference.form === 'link') return judgeLink(facts, tally);
  const verdict = facts.former ? judgeFormer(facts, facts.former, tally) : judgeUnknown(paths, facts, tally);
  return verdict?.severity === 'warning' && facts.isAmongStrangers ? doubt(DOUBTS.strangers) : verdict;
}

/** A file with a folder: if that exists, it is no coincidence. */
function isTelling({ path, form }: Reference): boolean {
  return form !== 'source' && path.includes('/') && extensionOf(path) !== '' && !path.startsWith('/');
}

async function factsAbout(
  context: CheckContext,
  past: Past,
  document: Document,
  references: Reference[],
  { checked }: StaleReferences,
): Promise<Facts[]> {
  const resolved = new Set<Reference | undefined>();
  const gathered = await Promise.all(
    references.map((reference) => {
      const missing = findMissing(context.snapshot, past, document, reference);
      if (!missing && (reference.form === 'link' || reference.form === 'tree'))
        checked[reference.form === 'link' ? 'link' : 'path']++;
      if (reference.hasSpaces && (!missing || missing.namesakes.length > 0)) resolved.add(reference);
      return missing && gatherFacts(context, past, missing);
    }),
  );
  const all = gathered.filter((facts) => facts !== undefined);
  for (const { reference } of all) if (reference.hasSpaces) resolved.add(reference);
  return all.filter(({ reference }) => !reference.whole || !resolved.has(reference.whole));
}
