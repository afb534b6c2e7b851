import type { Break, ClaimKind, Fault } from '../../../claims/engine/claim.ts';
import type { World } from '../../../claims/engine/world.ts';
import { codeAndSettingsOf } from '../../../claims/symbols/presence.ts';
import type { CheckContext } from '../../../core/check.ts';
import { sole, unique } from '../../../core/collections.ts';
import { memo } from '../../../core/memo.ts';
import { isInOwnFolder } from '../../../core/own-folder.ts';
import { extensionOf, nameOf, parentOf } from '../../../core/paths.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { isTest } from '../../../documents/names.ts';
import { keyWordOf } from '../../../formats/source/occurrences.ts';
import { agrees, asCode, countIn, type Fact, fileIn, fileToday, globOf, measure, withGlob } from '../facts.ts';
import { baseOf } from '../globs.ts';
import type { Witness } from '../ledger/format.ts';
import { reviewsOf, type Statement } from '../ledger/reviews.ts';
import { newPathOf } from '../renames.ts';
import { describeChange, listsMembers, type Now } from './what-changed.ts';

type Claim = Statement<Witness>;

/** A shorter text may turn up by chance in a file of another type. */
const SHORTEST_FOLLOWED = 10;

/** A statement that a review found true, held to the fact that it rested on. */
export const witness: ClaimKind<Claim> = {
  async extract(document, context) {
    return (await reviewsOf(context)).statementsIn(document).filter(isWitnessed);
  },

  async holds(claim, world) {
    return world.sources ? heldIn(world, world.sources, claim) : stands(world.context, claim);
  },

  async sources(claim, context) {
    // Asked here, all broken witnesses share one pass over the code.
    const [{ fact, was, found }] = await Promise.all([nowOf(context)(claim), doubtOf(context)(claim)]);
    if (!('paths' in fact)) return { paths: unique([...claim.entry.found, ...was, ...found]) };
    const [before, after] = [new Set(was), new Set(found)];
    const changed = [...found.filter((path) => !before.has(path)), ...was.filter((path) => !after.has(path))];
    return { paths: changed.map((path) => (fact.paths.endsWith('/') ? `${path}/` : path)) };
  },

  async describe(claim, broke, context): Promise<Fault | undefined> {
    if (broke && (await wasMovedBy(context, claim, broke))) return undefined;
    const change = await describeChange(context, claim, await nowOf(context)(claim));
    return {
      ...change,
      doubt: change.repair ? undefined : await doubtOf(context)(claim),
      verb: 'changed',
      withoutProof: 'warning',
      isAdvisory: true,
      // A model has weighed the wording already.
      ignoredCues: 'all',
    };
  },
};

function isWitnessed(statement: Statement): statement is Claim {
  return 'fact' in statement.entry;
}

async function stands(context: CheckContext, claim: Claim): Promise<boolean | undefined> {
  const { fact, found, wholeWords = false } = claim.entry;
  // Nearly every witness ends here, with one file read.
  for (const path of 'has' in fact ? found : [])
    if (countIn(await fileToday(context, path), fact, wholeWords) > 0) return true;
  const now = await nowOf(context)(claim);
  if (!now.holds && !('paths' in fact) && (await isAnyUnread(context, now.was))) return undefined;
  return listsMembers(claim, now) ?? now.holds;
}

/** A file that is not checked out, or is over the limit, may well have the text. */
async function isAnyUnread(context: CheckContext, paths: string[]): Promise<boolean> {
  const { snapshot } = context;
  const present = paths.filter((path) => snapshot.paths.hasFile(path) && snapshot.entry(path) !== undefined);
  return (await Promise.all(present.map((path) => fileToday(context, path)))).includes(undefined);
}

const nowOf = memo((context: CheckContext) =>
  memo(async ({ entry: { fact, found, wholeWords }, document }: Claim): Promise<Now> => {
    const measured = async (one: Fact, was: string[]): Promise<Now> => ({
      ...(await measure(context, one, { except: [document.path], wholeWords })),
      fact: one,
      was,
    });
    const now = await measured(fact, found);
    if (now.holds) return now;
    const base = baseOf(globOf(fact));
    const heir = now.searched === 0 ? sole([...(await heirsOf(context, base))]) : undefined;
    const inHeir = (path: string): string => (path.startsWith(base) ? heir + path.slice(base.length) : path);
    if (heir !== undefined) return measured(withGlob(fact, inHeir(globOf(fact))), found.map(inHeir));
    // The file may have been renamed out of the glob.
    const heirs = 'has' in fact ? await Promise.all(found.map((path) => heirsOf(context, path))) : [];
    const followed = await Promise.all(heirs.flat().map((path) => measured(withGlob(fact, path), [path])));
    return followed.find(({ holds }) => holds) ?? followed[0] ?? now;
  }),
);

/** With no history to tell, as in a shallow clone, a file that is gone may be any of its name. */
async function heirsOf(context: CheckContext, path: string): Promise<readonly string[]> {
  const { paths } = context.snapshot;
  const heir = await newPathOf(context, path);
  if (heir !== undefined) return [heir];
  return paths.has(path) || (await context.history.gap()) === undefined ? [] : paths.named(nameOf(path));
}

/** An old world is read only in the files that make the difference. */
async function heldIn(world: World, sources: readonly string[], claim: Claim): Promise<boolean> {
  const { fact, wholeWords = false } = claim.entry;
  // Before the first commit, or the oldest of a shallow clone, every file seems to be absent.
  if ((await world.list('')).length === 0) return false;
  if (!('paths' in fact)) {
    const counts = await Promise.all(sources.map(async (path) => countIn(await fileIn(world, path), fact, wholeWords)));
    return agrees(
      fact,
      counts.reduce((sum, count) => sum + count, 0),
    );
  }
  const { was } = await nowOf(world.context)(claim);
  const areAsThen = sources.map(async (source) => {
    const path = source.replace(/\/$/, '');
    const names = await world.list(parentOf(path));
    return names.includes(nameOf(path) + source.slice(path.length)) === was.includes(path);
  });
  return (await Promise.all(areAsThen)).every(Boolean);
}

/** History proves a move, so there is no finding: the change that took the text out put it into a file that still has it. */
async function wasMovedBy(context: CheckContext, { entry }: Claim, { change, before }: Break): Promise<boolean> {
  const { fact, found, wholeWords = false } = entry;
  if (!('has' in fact)) return false;
  const types = found.map(extensionOf);
  const takers = change
    .touched()
    .filter((path) => !isMarkdown(path) && !isTest(path) && !isInOwnFolder(path))
    // A backup, such as `client.py.orig` or `client.py~`, has the old text and is no new home for it.
    .filter((path) => !found.some((own) => path.startsWith(`${own}.`) || path.startsWith(`${own}~`)))
    .filter((path) => fact.has.length >= SHORTEST_FOLLOWED || types.includes(extensionOf(path)))
    .map(
      async (path) =>
        countIn(await fileToday(context, path), fact, wholeWords) > 0 &&
        countIn(await fileIn(before, path), fact, wholeWords) === 0,
    );
  return (await Promise.all(takers)).includes(true);
}

/**
 * Without that proof, a text that other code or settings have, or whose quoted words they have, has moved as often as
 * it has gone. Only a model can tell, so the finding is an info, and the passage is due either way.
 */
const doubtOf = memo((context: CheckContext) =>
  memo(async ({ entry: { fact, quote } }: Claim): Promise<string | undefined> => {
    if (!('has' in fact)) return undefined;
    const texts = [fact.has, quote.replace(/^[`*"]+|[`*"]+$/g, '')].filter((text) => keyWordOf(text) !== '');
    const places = texts.map(async (text) => {
      const path = await codeAndSettingsOf(context).find(text);
      return path && `${path} still has ${asCode(text)}`;
    });
    return (await Promise.all(places)).find(Boolean);
  }),
);
