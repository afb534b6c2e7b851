import type { CheckContext } from '../../core/check.ts';
import { filterAsync } from '../../core/collections.ts';
import type { Change } from '../../core/history.ts';
import { heldBefore, writtenIn } from './authorship.ts';
import type { Break, Claim, ClaimKind, Sources, Story } from './claim.ts';
import { changesToAny, findTurn, findTurnIn } from './search.ts';
import { after, before, type World } from './world.ts';

/** A change, and the files in which it made the claim false. */
interface Turn {
  change: Change;
  paths: string[];
}

type Files = Extract<Sources, { paths: string[] }>;

/**
 * Which change broke a claim that is false today, and whether the document made the claim by then. No change
 * older than `reach` is considered.
 */
export async function traceBreak<Own extends Claim>(
  context: CheckContext,
  kind: ClaimKind<Own>,
  claim: Own,
  reach = Number.POSITIVE_INFINITY,
): Promise<Break | undefined> {
  const [past, sources] = await Promise.all([context.history.past(), kind.sources(claim, context)]);
  const subject = await kind.subjectOf?.(claim);
  const holdsAfter = async (change: Change, paths: string[]): Promise<boolean> =>
    (await kind.holds(claim, after(context, change, paths))) === true;

  async function search(paths: string[], oldestAge: number, thorough: boolean): Promise<Turn | undefined> {
    const test = {
      before: async (change: Change) => (await kind.holds(claim, before(context, change, paths))) === true,
      after: (change: Change) => holdsAfter(change, paths),
    };
    const change = await findTurnIn(past, test, { subject, paths, oldestAge: Math.min(oldestAge, reach), thorough });
    const heirs = change ? await newHomes(change, paths) : [];
    return change && heirs.length > 0 ? search(heirs, change.age - 1, false) : change && { change, paths };
  }

  /** The other files in which a change kept the claim true. A renamed file is tried first, and is usually enough. */
  async function newHomes(change: Change, paths: string[]): Promise<string[]> {
    const others = kind.mayMoveTo ? change.touched().filter(kind.mayMoveTo) : [];
    if (others.every((path) => paths.includes(path))) return [];
    const wasDeleted = change.removed().some((path) => paths.includes(path));
    const renames = wasDeleted ? await change.renames() : undefined;
    for (const candidates of [paths.flatMap((path) => renames?.get(path)?.to ?? []), others]) {
      const homes = await filterAsync(candidates, (path) => holdsAfter(change, [path]));
      if (homes.length > 0) return homes;
    }
    return [];
  }

  async function storyOf({ change, paths }: Turn): Promise<Story> {
    const held = await heldBefore(past, change, claim.document, claim);
    if (held !== 'nothing') return held === 'line' ? 'untouched' : 'edited';
    // The break may have been made on one branch while the claim was written, truly, on another.
    const written = paths.length > 0 ? await writtenIn(past, claim.document, claim) : undefined;
    return written && written !== change && (await holdsAfter(written, paths)) ? 'edited' : 'late';
  }

  async function searchIn(
    { paths, isOneEnough }: Files,
    oldestAge: number,
    thorough: boolean,
  ): Promise<Turn | undefined> {
    const groups = isOneEnough ? paths.map((path) => [path]) : [paths];
    return newest(await Promise.all(groups.map((group) => search(group, oldestAge, thorough))));
  }

  let turn: Turn | undefined;
  if ('brokenBy' in sources) turn = { change: sources.brokenBy, paths: sources.files ?? [] };
  else if (sources.paths.length === 0) return undefined;
  else if (sources.heldBefore) turn = await searchIn(sources, sources.heldBefore.age, false);
  else if (kind.needsProof) {
    const written = kind.isMostlyUntrue || reach === 0 ? undefined : await writtenIn(past, claim.document, claim);
    turn = await searchIn(sources, (written?.age ?? Number.POSITIVE_INFINITY) - 1, false);
  } else turn = await searchIn(sources, Number.POSITIVE_INFINITY, true);
  if (!turn || turn.change.age > reach) return undefined;

  const { change, paths } = turn;
  return {
    change,
    before: before(context, change, paths),
    after: after(context, change, paths),
    story: await storyOf(turn),
  };
}

/** For what no document says, such as a hook's command: the last change after which one of these files failed a test. */
export async function traceInFiles(
  context: CheckContext,
  paths: string[],
  holds: (world: World, path: string) => Promise<boolean | undefined>,
): Promise<{ change: Change; path: string } | undefined> {
  const past = await context.history.past();
  const turns = paths.map(async (path) => {
    const test = {
      before: async (change: Change) => (await holds(before(context, change, [path]), path)) === true,
      after: async (change: Change) => (await holds(after(context, change, [path]), path)) === true,
    };
    const change = await findTurn(changesToAny(past, [path]), test, true);
    return change && { change, path };
  });
  return newest(await Promise.all(turns));
}

function newest<One extends { change: Change }>(turns: (One | undefined)[]): One | undefined {
  return turns.filter((turn) => turn !== undefined).sort((a, b) => a.change.age - b.change.age)[0];
}
