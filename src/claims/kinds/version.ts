import { unique } from '../../core/collections.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { childOf, foldersUpFrom } from '../../core/paths.ts';
import { literal } from '../../core/text/pattern.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { isCopyable } from '../../documents/document.ts';
import { Reader } from '../../documents/reader.ts';
import { sentenceAround } from '../../documents/sentence.ts';
import { LOCK_FILES, lockedVersions } from '../../formats/manifests/locks.ts';
import { keyOf } from '../../formats/manifests/product-names.ts';
import { parseRanges, type Version } from '../../formats/manifests/ranges.ts';
import { projectOf } from '../../formats/manifests/read.ts';
import type { ClaimKind } from '../engine/claim.ts';
import { today, type World } from '../engine/world.ts';
import { agrees, inReach, judgesOf } from '../versions/contradiction.ts';

import { manifestIn, type Source, sourcesByKey } from '../versions/manifests.ts';
import { type Statement, statementsOf } from '../versions/statements.ts';

/** The version of a toolchain, a package or an image. */
interface StatedVersion extends Statement {
  /** What the name means today, the nearest first. */
  near: Source[];
  /** The name is only derived from a package's, as "Laravel" is from `laravel/framework`. */
  isDerived: boolean;
  /** Where the document's statements start. */
  starts: ReadonlySet<number>;
}

/** These count their releases in the second number, as does anything at 0. */
const SLOW_MAJOR = new Set(['python', 'go', 'rust', 'ruby', 'php', 'elixir']);
const LABEL = /^[^:：\n]{1,40}[:：]|^\|[^|]{1,40}\|/;
const EARLIER_VERSIONS = /[\w@./-]+[`*]* v?\d[\d.x]*\+?[`*]*(?:,| and| &)/g;
const MOST_LEADING_WORDS = 2;
/** A release and a verb, before a name: "Kotest 6.1 requires Kotlin". */
const OTHERS_NEED = /\p{L} v?\d[\d.x]*\+? [a-z]{3,}s (?:at least )?\p{Lu}/u;

export const version: ClaimKind<StatedVersion> = {
  async extract(document, context) {
    if (document.standing.is !== 'own') return [];
    const { own, derived } = await sourcesByKey(context);
    if (own.size === 0) return [];

    const meaning = memoByName((key) => {
      const named = own.get(key);
      return { near: inReach(document.homes[0] ?? '', named ?? derived.get(key) ?? []), isDerived: !named };
    });
    const statements = statementsOf(document, (key) => meaning(key).near.length > 0);
    const starts = new Set(statements.map(({ number }) => number.start));
    return statements.map((statement) => {
      const { near, isDerived } = meaning(keyOf(statement.product));
      return { ...statement, near: isDerived && statement.isMinimum ? highest(near) : near, isDerived, starts };
    });
  },

  async holds(claim, world) {
    const near = world.sources ? await declaredIn(claim, world, world.sources) : claim.near;
    const against = await contradicting(claim, near, world);
    return near.length === 0 ? undefined : against.length === 0;
  },

  // Any package of a workspace can bear a statement out, but its history is that of the nearest.
  sources({ near }, { snapshot }) {
    const nearest = near.filter(({ project }) => project === near[0]?.project);
    const locks = isOpen(nearest) ? locksOver(nearest).filter((path) => snapshot.paths.hasFile(path)) : [];
    return { paths: unique([...nearest.map(({ path }) => path), ...locks]) };
  },

  async describe(claim, broke, context) {
    const { document, product, version, isMinimum, isListed } = claim;
    const against = await contradicting(claim, claim.near, today(context, new Reader(context)));
    const former = broke?.before.sources ? await declaredIn(claim, broke.before, broke.before.sources) : [];
    const meant = former.filter((old) => agrees(claim, old));
    const source = against.find(({ name }) => meant.some((old) => old.name === name)) ?? against[0];
    const floor = source?.ranges[0]?.floor;
    if (!source || !floor) return undefined;

    const { path, role, written } = source;
    const text = floor.slice(0, isMinimum ? Math.max(version.length, floor[1] ? 2 : 1) : version.length).join('.');
    const differsAt = version.findIndex((number, at) => number !== floor[at]);
    const releaseAt = Number(SLOW_MAJOR.has(source.name) || version[0] === 0);
    const verb = role === 'minimum' ? 'needs' : LOCK_FILES.some((name) => path.endsWith(name)) ? 'locks' : 'has';
    const repeat = repeatOf(claim);
    const isSingle = !isListed && source.ranges.length === 1;
    const isOfOnePart = !foldersUpFrom(document.homes[0] ?? '').includes(source.project);
    const needsProof =
      claim.isDerived || claim.isLoose || isListed || (isOfOnePart && role === 'pin') || role === 'image';
    const all = (await sourcesByKey(context)).own.get(keyOf(product)) ?? [];
    const others = all.filter((other) => !claim.near.includes(other));
    const agreeing = others.filter((other) => other.role === role && other.ranges.length > 0 && agrees(claim, other));
    const isOfProject = agreeing.length === 0 && (broke !== undefined || isEntry(claim));
    return {
      message: `this says ${product} ${document.markdown.file.slice(claim.number)}${isMinimum ? ' or later' : ''}, but ${path} ${verb} ${written}`,
      span: claim.number,
      verb: 'changed',
      evidence: [
        { text: `write ${isSingle ? text : 'what it allows'}, or point to ${path} instead of repeating it` },
        ...(repeat ? [{ text: `${repeat} on the same line has to change with it` }] : []),
      ],
      repair: isSingle
        ? { text, basis: 'likely', premises: [{ path, state: 'content' }], ...(repeat && { edits: [] }) }
        : undefined,
      withoutProof: needsProof
        ? undefined
        : !isOfProject || mayMeanOther(claim, source, floor, releaseAt)
          ? 'info'
          : 'warning',
      // The manifest of one part, such as an example, may never have been meant.
      circumstance: !broke && isOfOnePart ? 'alone' : undefined,
      isNeverError: differsAt > releaseAt || needsProof || (role === 'pin' && !isMinimum),
      doubt: smallDifference(claim, source, differsAt, releaseAt) ?? otherSubject(claim, source, agreeing),
      // A line about an old or another version is as true after an upgrade as before.
      decisiveCues: ['past', 'example', 'optional', 'elsewhere'],
      ignoredCues: ['made'],
    };
  },
};

/** Any small package of a vendor would meet a minimum that is meant for its main one, which has had the most releases. */
function highest(sources: Source[]): Source[] {
  const majorOf = ({ ranges }: Source): number => ranges[0]?.floor[0] ?? 0;
  const most = Math.max(...sources.map(majorOf));
  return sources.filter((source) => majorOf(source) === most);
}

/** What old manifests declare under the names that the claim means today. */
async function declaredIn({ near }: StatedVersion, world: World, paths: readonly string[]): Promise<Source[]> {
  const mine = near.filter(({ path }) => paths.includes(path));
  const found = unique(mine.map(({ path }) => path)).map(async (path) =>
    ((await manifestIn(world, path))?.declared ?? [])
      .filter(
        ({ name, role, ranges }) => ranges.length > 0 && mine.some((one) => one.name === name && one.role === role),
      )
      .map((declared) => ({ ...declared, path, project: projectOf(path) })),
  );
  return (await Promise.all(found)).flat();
}

/** Many statements name one package, and a lock file can have megabytes. */
const lockedIn = memo(({ text }: TextFile) => memoByName((name) => lockedVersions(text, name)));

/** The declarations that speak against a statement. None do if one agrees. */
async function contradicting(statement: Statement, near: Source[], world: World): Promise<Source[]> {
  const judges = judgesOf(statement, near);
  const [source] = judges;
  if (!source || !judges.some((one) => agrees(statement, one))) return judges;
  if (statement.isMinimum || statement.isListed || !isOpen(judges)) return [];
  for (const path of locksOver(judges).filter((lock) => world.sources?.includes(lock) ?? true)) {
    const versions = (await world.read(path, (lock) => lockedIn(lock)(source.name))) ?? [];
    const ranges = versions.flatMap((locked) => parseRanges(locked, '='));
    if (ranges.some(({ floor }) => floor[0] === statement.version[0])) return [];
    if (ranges.length > 0) return [{ ...source, path, written: versions.join(', '), ranges }];
  }
  return [];
}

/** A range with no upper bound allows any later release, so the lock file decides. */
function isOpen(sources: Source[]): boolean {
  return sources.every(
    ({ role, ranges }) => role === 'dependency' && ranges.every((one) => !one.fixed && !one.ceiling),
  );
}

function locksOver([nearest]: Source[]): string[] {
  return foldersUpFrom(nearest?.project ?? '').flatMap((folder) => LOCK_FILES.map((name) => childOf(folder, name)));
}

function smallDifference(claim: Statement, { role }: Source, differsAt: number, releaseAt: number): string | undefined {
  const { document, version, isMinimum } = claim;
  if (differsAt > 1 && claim.product !== 'toolchain go') return 'only the patch version differs';
  if (isMinimum && document.kind === 'skill') return "a skill's minimum is as often that of what it teaches";
  const isGeneration = role === 'dependency' && differsAt > releaseAt && version.length === 2 && version[1] === 0;
  return isGeneration ? 'the number may name a generation, as "SQLAlchemy 2.0" does' : undefined;
}

/** It opens its item, row or paragraph, after at most a label, a short verb or other versions, as in a list of the stack. */
function isEntry({ document, block, start, product }: Statement): boolean {
  const before = document.markdown.file.text.slice(block.start, start);
  const lead = before
    .slice(0, Math.max(before.lastIndexOf(product), 0))
    .replace(LABEL, '')
    .replace(EARLIER_VERSIONS, '');
  return (lead.match(/\p{L}+/gu)?.length ?? 0) <= MOST_LEADING_WORDS;
}

/** The text quotes today's version too, names a package whose manifest agrees, or says what another release asks for. */
function otherSubject(claim: Statement, { path, written }: Source, agreeing: Source[]): string | undefined {
  const { markdown } = claim.document;
  if (claim.block.kind === 'paragraph' && markdown.file.slice(claim.block).includes(`\`${written}\``))
    return `its paragraph also gives what ${path} has, so it may be about something else`;
  const named = agreeing.find(
    ({ project }) => project !== '' && markdown.file.slice(claim.block).includes(`${project}/`),
  );
  if (named) return `${named.path} agrees with it`;
  return OTHERS_NEED.test(sentenceAround(markdown, claim).before) ? 'it may be what something else needs' : undefined;
}

/** Whether a statement that never held may be about something else than the project's choice. */
function mayMeanOther(claim: Statement, { role }: Source, floor: Version, releaseAt: number): boolean {
  const { document, version, isMinimum, start } = claim;
  // A number far above the package's is that of a standard or an API with the same name: "UUID v5".
  const [stated = 0, actual = 0] = [version[0], floor[0]];
  const isStandard = role === 'dependency' && stated > actual && (actual < 2 || stated > actual + 1);
  // "The Python v1" is a generation of the project, since nobody names such a language's release so.
  const isGeneration = releaseAt === 1 && version.length === 1 && document.markdown.file.text[start] === 'v';
  return isStandard || isGeneration || isCopyable(document) || (isMinimum && document.kind === 'rule');
}

/** Another word of its line with the same version, such as an image's tag. A fix of the statement alone would hide that. */
function repeatOf(claim: StatedVersion): string | undefined {
  const { file } = claim.document.markdown;
  const line = file.lineAround(claim.start);
  const pattern = new RegExp(String.raw`(?<![\d.])${literal(file.slice(claim.number))}(?!\d)`, 'g');
  const text = file.slice(line);
  const found = [...text.matchAll(pattern)].find(({ index }) => !claim.starts.has(line.start + index));
  return (
    found &&
    `${/[\w:@/.-]{0,60}$/.exec(text.slice(0, found.index))?.[0]}${/^[\w.-]*\w/.exec(text.slice(found.index))?.[0]}`
  );
}
