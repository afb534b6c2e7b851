import { batched } from '../../core/batch.ts';
import type { CheckContext } from '../../core/check.ts';
import { addTo } from '../../core/collections.ts';
import type { Change } from '../../core/history.ts';
import { memoByName } from '../../core/memo.ts';
import { decode } from '../../core/text/encoding.ts';
import { listed, sizeOf } from '../../core/text/phrases.ts';
import type { Document } from '../../documents/document.ts';
import { mayHoldNames } from '../../documents/file-sets.ts';
import type { Role } from '../../formats/source/definitions.ts';
import type { Break, ClaimKind, Fault } from '../engine/claim.ts';
import { type Judged, judgeKind } from '../engine/judge.ts';
import { originOf } from '../engine/judged-change.ts';
import { hasMovedOut } from '../engine/moved-out.ts';
import { wasInRemovedLines } from '../engine/touched-code.ts';
import { doubtAbout } from './doubts.ts';
import { heirOf } from './heir.ts';
import { inventedIn } from './invented.ts';
import { besideTests, hasOtherSpelling, wasMoved, wasRespelt } from './leftovers.ts';
import { inlineCodeOf, type Mention, speaksOfOwnCode } from './mentions.ts';
import type { NameKind } from './name-kind.ts';
import { needleOf, roleIn, type Sighting, searchOldCode, strengthOf, type Wanted } from './old-code.ts';
import { codeOf, type Find, readSource, restOf, textOf } from './presence.ts';

/** All mentions of one name by one kind share what is found out about it. */
interface Name extends Mention {
  key: string;
  wanted: Wanted;
}

/** For a context that has been judged: the kind that judges again the names that were looked up there, and no others. */
const kindOfKnownNames = new WeakMap<CheckContext, ClaimKind<Name>>();

/** Judges the names of all these kinds with one pass over today's code and one search of old code. */
export async function judgeNames(context: CheckContext, kinds: NameKind[]): Promise<Judged> {
  // Each key that is pressed within a name makes a new one, and looking that up would read all the code.
  const known = context.editing && kindOfKnownNames.get(context.editing.before);
  if (known) return judgeKind(context, known);
  const isOwn = await speaksOfOwnCode(context);
  const names = new Map<string, Wanted>();
  const homes = new Map<Mention['block'] | undefined, string[]>();
  const notes: string[] = [];
  /** Names that the base spelt out in lines which the judged change removed. */
  const spelledOut = new Set<Wanted>();

  const homeIn = (find: Find): ((key: string) => Promise<string | undefined>) =>
    memoByName(async (key) => {
      const wanted = names.get(key);
      if (!wanted) return undefined;
      const { kind, name } = wanted;
      return spelledOut.has(wanted) ? kind.literalHomeOf?.(name, find) : kind.homeOf(name, find, context);
    });
  const [homeInCode, homeInRest] = [homeIn(codeOf(context).find), homeIn(restOf(context).find)];
  const homeBesideTests = homeIn(besideTests(context));

  const sightingOf = batched(async (keys) => {
    const { found, isCut } = await searchOldCode(
      context,
      keys.flatMap((key) => names.get(key) ?? []),
      homes,
    );
    if (isCut) notes.push(searchWasCut(context));
    const seen = keys.flatMap((key): [string, Sighting][] => {
      const sighting = found.get(names.get(key) as Wanted);
      return sighting ? [[key, sighting]] : [];
    });
    const elsewhere = await Promise.all(
      seen.map(async ([key, { change }]) =>
        change.isJudged && !(await wasMoved(context, names.get(key)?.name ?? ''))
          ? homeBesideTests(key)
          : homeInRest(key),
      ),
    );
    return new Map(seen.filter((_, at) => elsewhere[at] === undefined));
  });

  async function noteChange(base: CheckContext, claim: Name): Promise<void> {
    const { wanted, name } = claim;
    if ((await originOf(context, base, claim)) === 'added') wanted.isWritten = true;
    else if (
      wanted.kind.literalHomeOf &&
      (await wasInRemovedLines(context, name)) &&
      !(await wasRespelt(context, name))
    )
      spelledOut.add(wanted);
  }

  async function mentionsIn(document: Document): Promise<{ kind: NameKind; mention: Mention; key: string }[]> {
    if (!isOwn(document)) return [];
    const found = await Promise.all(kinds.map((one) => one.mentionsIn(document, context)));
    return kinds.flatMap((kind, at) =>
      (found[at] ?? []).map((mention) => ({ kind, mention, key: `${at} ${mention.name}` })),
    );
  }

  const kind: ClaimKind<Name> = {
    async extract(document) {
      const claims = (await mentionsIn(document)).map(({ kind, mention, key }) => {
        const wanted = names.get(key) ?? { kind, name: mention.name, mentions: [] };
        names.set(key, wanted);
        wanted.mentions.push(mention);
        return { ...mention, key, wanted };
      });
      const { base } = context;
      if (base) await Promise.all(claims.map((claim) => noteChange(base, claim)));
      return claims;
    },

    async holds({ key, wanted, block }, { sources, bytes }) {
      if (!sources) {
        const home = await homeInCode(key);
        if (home !== undefined) for (const place of [block, block.heading]) addTo(homes, place, home);
        return home !== undefined;
      }
      const least = strengthOf((await sightingOf(key))?.role);
      const roles = await Promise.all(sources.map(async (path) => roleIn(wanted, path, await bytes(path))));
      return roles.some((role) => strengthOf(role) >= least);
    },

    // One search of old code, so that its limit holds for any number of names.
    prepare: (untrue) => Promise.all(untrue.map(({ key }) => sightingOf(key))),

    async sources({ key }) {
      const sighting = await sightingOf(key);
      if (sighting?.isSinceBase) return { brokenBy: sighting.change, files: [sighting.path] };
      return sighting ? { paths: [sighting.path], heldBefore: sighting.change } : { paths: [] };
    },

    subjectOf: async ({ key }) => ['name', key, strengthOf((await sightingOf(key))?.role)],

    mayMoveTo: mayHoldNames,

    mayBeBroken: ({ wanted }) => wasInRemovedLines(context, needleOf(wanted)),

    async describe(claim, broke) {
      if (broke) return describeLoss(context, claim, broke, (await sightingOf(claim.key))?.isSinceBase);
      const { kind, isWritten } = claim.wanted;
      const fault =
        (await kind.faultWithoutHistory?.(claim, context, isWritten)) ??
        (isWritten ? inventedIn(context, claim) : undefined);
      return fault && (await homeInRest(claim.key)) === undefined ? fault : undefined;
    },
  };
  kindOfKnownNames.set(context, {
    ...kind,
    extract: async (document) =>
      (await mentionsIn(document)).flatMap(({ mention, key }) => {
        const wanted = names.get(key);
        return wanted ? { ...mention, key, wanted } : [];
      }),
    holds: async (claim, world) =>
      world.sources ? kind.holds(claim, world) : (await homeInCode(claim.key)) !== undefined,
  });
  return { ...(await judgeKind(context, kind)), notes };
}

function searchWasCut({ policy }: CheckContext): string {
  return `stale-symbol read the likeliest ${sizeOf(policy.limits.historyBytes)} of old code, not all ("limits.historyBytes").`;
}

const NAMELESS: Role[] = ['constant', 'member', 'string', 'use'];

async function describeLoss(
  context: CheckContext,
  claim: Name,
  broke: Break,
  isSinceBase = false,
): Promise<Fault | undefined> {
  const { name, wanted } = claim;
  const isUnderReview = isSinceBase || broke.change.isJudged === true;
  const home = await formerHomeOf(wanted, broke);
  const limits = home && wanted.kind.limitsOf(claim, home.role);
  if (!home || !limits) return undefined;
  const { path, role } = home;
  const heir = await heirIn(context, name, path, broke);
  // The judged change cannot have moved the name to a file that it left alone.
  const unread = [...codeOf(context).unread, ...restOf(context).unread].filter(
    (file) => !broke.isProven || broke.change.touched().includes(file),
  );
  const loss = role === 'string' || role === 'use' ? 'is no longer in the code' : 'no longer exists';
  return {
    message: `${NAMELESS.includes(role) ? '' : `the ${role} `}${name} ${loss}${heir ? `; it is now ${heir}` : ''}`,
    verb: `${heir ? 'renamed in' : 'removed from'} ${path}`,
    changed: path,
    evidence: unread.length > 0 ? [{ text: `it may still be in ${listed(unread, 2)}, which could not be read` }] : [],
    repair: heir ? { text: heir, basis: 'likely' } : undefined,
    // What a judged change writes must hold, if the name was surely the project's own.
    withoutProof: wanted.isWritten && !broke.change.isJudged && !limits.isNeverError ? 'warning' : 'info',
    // "Do not write `down()`" is a rule about any function of so plain a name.
    decisiveCues: [
      ...(/^[a-z]+$/.test(name) ? (['past'] as const) : []),
      // An example may well be called what a string or a field once was, and one of a naming rule outlives its thing.
      ...(!isUnderReview && (role === 'string' || role === 'member' || followsItsAffix(claim))
        ? (['example'] as const)
        : []),
    ],
    circumstance: !heir && !isUnderReview && isLoose(context, name, home) ? 'loose' : undefined,
    isNeverError: limits.isNeverError === true || (await changesDependencies(broke.change)),
    isAdvisory:
      limits.isAdvisory ||
      unread.length > 0 ||
      (broke.change.isJudged &&
        ((await hasMovedOut(context, path)) ||
          (role === 'member' && !heir && (await hasOtherSpelling(context, name))))),
    doubt: limits.doubt ?? (await doubtAbout(context, { mention: claim, path, role, broke, heir, isUnderReview })),
  };
}

/** Its line first gives the name's beginning or ending by itself, as in "types end in `Event`, such as `SaleEvent`". */
function followsItsAffix({ document: { markdown }, block, name, start }: Mention): boolean {
  const before = markdown.file.text.slice(markdown.file.lineAround(start).start, start);
  return inlineCodeOf(markdown).some(({ block: other, text }) => {
    if (other !== block || !before.includes(`\`${text}\``)) return false;
    const affix = text.replace(/^\*|\*$/g, '');
    return affix.length > 1 && affix !== name && (name.startsWith(affix) || name.endsWith(affix));
  });
}

/** Code builds such a string from parts or gets it from outside, and a setting outlives the file that declared it. */
function isLoose({ snapshot }: CheckContext, name: string, { path, role }: { path: string; role: Role }): boolean {
  return role === 'string' ? /^\w*[a-z]\w*$/.test(name) : role === 'setting' && !snapshot.paths.hasFile(path);
}

/** The file that lost the name. A change that takes away a use often takes the definition too, in another file. */
async function formerHomeOf(
  wanted: Wanted,
  { before, change }: Break,
): Promise<{ path: string; role: Role } | undefined> {
  const strongestIn = async (paths: readonly string[]): ReturnType<typeof formerHomeOf> => {
    const homes = await Promise.all(
      paths.map(async (path) => {
        const role = roleIn(wanted, path, await before.bytes(path));
        return role ? [{ path, role }] : [];
      }),
    );
    return homes.flat().sort((a, b) => strengthOf(b.role) - strengthOf(a.role))[0];
  };
  const home = await strongestIn(before.sources ?? []);
  return home?.role === 'use' ? strongestIn([home.path, ...change.touched().filter(mayHoldNames)]) : home;
}

async function heirIn(context: CheckContext, name: string, path: string, broke: Break): Promise<string | undefined> {
  const [before, after, now] = await Promise.all([
    broke.before.bytes(path),
    broke.after.bytes(path),
    readSource(context, path),
  ]);
  const heir = before && after && now && heirOf(name, textOf(before), textOf(after));
  return heir && now?.includes(heir) ? heir : undefined;
}

/** Code that goes while a manifest gains a word may have become a dependency. */
export async function changesDependencies(change: Change): Promise<boolean> {
  const manifests = change
    .touched()
    .filter((path) => /^(?:package\.json|pyproject\.toml|go\.mod|Cargo\.toml|\.gitmodules)$/.test(path));
  const wordsIn = (bytes: Uint8Array | undefined): Set<string> =>
    new Set(bytes && decode(bytes)?.text.match(/[\w@./-]+/g));
  for (const path of manifests) {
    const [before, after] = await Promise.all([change.readBefore(path), change.readAfter(path)]);
    const known = wordsIn(before);
    if ([...wordsIn(after)].some((word) => !known.has(word))) return true;
  }
  return false;
}
