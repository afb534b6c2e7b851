import type { CheckContext } from '../../core/check.ts';
import { groupBy } from '../../core/collections.ts';
import { shortDigest } from '../../core/digest.ts';
import type { Past } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { noteMoreCommits, noteSought, noteTraced, searching } from '../../core/recording.ts';
import { mayHoldNames } from '../../documents/file-sets.ts';
import type { Role } from '../../formats/source/definitions.ts';
import { keyWordOf, occurrencesOf } from '../../formats/source/occurrences.ts';
import { sourceBytes } from '../../formats/source/source-bytes.ts';
import { KeptSearch } from './kept-search.ts';
import { formerSourcesOf, type Homes, likeliestVersions, rivalsOfLeads, type Version } from './leads.ts';
import type { Mention } from './mentions.ts';
import type { NameKind } from './name-kind.ts';

/** A name that today's code lacks. */
export interface Wanted {
  kind: NameKind;
  name: string;
  mentions: Mention[];
  /** A judged change wrote one of the mentions. For any other name, only what that change removed matters. */
  isWritten?: boolean;
}

/** An old file that had a name. */
export interface Sighting extends Version {
  role: Role;
  /** Its change is one of the commits within the judged change. */
  isSinceBase?: boolean;
}

const BATCH = 100;
/** Asking git for a file takes as long as reading this much of one. */
const BYTES_PER_READ = 1024;
/** So many of the newest commits are read whatever the limit. */
const NEWEST = 3;
const DECLARED = 3;

/** How well a role shows that the name was the project's own. */
export function strengthOf(role: Role | undefined): number {
  if (role === undefined) return 0;
  return role === 'use' ? 1 : role === 'string' || role === 'member' || role === 'setting' ? 2 : DECLARED;
}

export function needleOf({ kind, name }: Wanted): string {
  return kind.needleOf?.(name) ?? name;
}

/** The strongest role that a file gives a name. */
export function roleIn(wanted: Wanted, path: string, content: Uint8Array | undefined): Role | undefined {
  const bytes = sourceBytes(content);
  let best: Role | undefined;
  for (const occurrence of bytes ? occurrencesOf(path, bytes, needleOf(wanted)) : []) {
    const role = wanted.kind.roleOf(occurrence, wanted.name);
    if (strengthOf(role) > strengthOf(best)) best = role;
    if (strengthOf(best) === DECLARED) break;
  }
  return best;
}

/** For each name, an old file that had it. `isCut` says that the limit was reached with names and versions left. */
export async function searchOldCode(
  context: CheckContext,
  names: Wanted[],
  homes: Homes,
): Promise<{ found: Map<Wanted, Sighting>; isCut: boolean }> {
  const past = await context.history.past();
  const found = new Map<Wanted, Sighting>();
  const waiting = groupBy(names, (wanted) => keyWordOf(needleOf(wanted)));
  const words = new KeptSearch(context.byContent.absences(), [...waiting.keys()]);
  for (const wanted of names) noteSought({ among: 'homes', trace: needleOf(wanted) });
  const settled: string[] = [];
  const searchIn = (version: Version, content: Uint8Array | undefined): void => {
    const bytes = sourceBytes(content);
    const seen = new Set<string>();
    if (bytes) words.scan(idOf(version), content?.length ?? 0, bytes, (word) => seen.add(word));
    for (const word of seen) {
      const sharing = waiting.get(word) ?? [];
      for (const wanted of sharing) {
        const role = roleIn(wanted, version.path, bytes);
        if (role && strengthOf(role) > strengthOf(found.get(wanted)?.role)) found.set(wanted, { ...version, role });
      }
      if (sharing.every((wanted) => strengthOf(found.get(wanted)?.role) === DECLARED) && waiting.delete(word))
        settled.push(word);
    }
  };

  const read = new Set<string>();
  const nextBatch = (versions: Iterator<Version>): Version[] => {
    const batch: Version[] = [];
    for (let next = versions.next(); !next.done; next = versions.next()) {
      const isNew = read.size < read.add(`${next.value.change.commit?.id} ${next.value.path}`).size;
      if (isNew && batch.push(next.value) === BATCH) break;
    }
    return batch;
  };
  /** False if it stopped at the limit. */
  const readUpTo = async (limit: number, versions: Iterator<Version>): Promise<boolean> => {
    for (let spent = 0; waiting.size > 0; ) {
      const batch = searching(() => nextBatch(versions));
      if (batch.length === 0) break;
      if (spent >= limit) return false;
      // What is ruled out counts as read, so that the search stops at the same place with and without the cache.
      const sizes = batch.map((version) => words.sizeIfRuledOut(idOf(version)));
      const contents = searching(() =>
        batch.map(({ path, change }, at) => (sizes[at] === undefined ? change.readBefore(path) : undefined)),
      );
      for (const [at, content] of (await Promise.all(contents)).entries()) {
        searchIn(batch[at] as Version, content);
        spent += Math.max(sizes[at] ?? content?.length ?? 0, BYTES_PER_READ);
      }
      // Not sooner: the cache rules a version out only if it was searched for all the words that its batch began with.
      for (const word of settled.splice(0)) words.forget(word);
    }
    return true;
  };

  await readUpTo(Number.POSITIVE_INFINITY, (await latestVersions(context, past)).values());
  // With more commits on top, the same name might be found in another file first.
  for (const { change } of found.values()) if (change.commit) noteMoreCommits(NEWEST - change.age);
  for (const [word, sharing] of past.uncommitted.isJudged ? waiting : [])
    if (sharing.every((wanted) => !wanted.isWritten || found.has(wanted)) && waiting.delete(word)) words.forget(word);
  // A branch may define a name, write of it, and then rename it. Neither end of the branch has it.
  const sinceBase = waiting.size > 0 ? ((await context.history.changesSinceBase?.()) ?? []) : [];
  const replaced = sinceBase.flatMap((change) => [...replacedBy(change)].map((one) => ({ ...one, isSinceBase: true })));
  await readUpTo(Number.POSITIVE_INFINITY, replaced.values());
  if (waiting.size === 0) return { found, isCut: false };
  const left = [...waiting.values()].flat();
  const likeliest = await likeliestVersions(past, left, homes);
  const isWhole = await readUpTo(context.policy.limits.historyBytes, everyVersion(past, likeliest));
  // Of two files that had a name, the one that is read first is reported.
  if (found.size > 0)
    rivalsOfLeads(
      past,
      left,
      searching(() => context.snapshot.paths.files),
    ).forEach(noteTraced);
  return { found, isCut: !isWhole };
}

const idOf = memo(({ path, change }: Version) => {
  const version = searching(() => change.versionBefore(path));
  return version && shortDigest(version);
});

/** What the edits under review replaced. The gate depends on these, so no limit applies to them. */
async function latestVersions({ snapshot }: CheckContext, past: Past): Promise<Version[]> {
  const { uncommitted } = past;
  const edited = await searching(() => past.edited(snapshot.paths.files.filter(mayHoldNames)));
  const newest = [];
  for (const change of uncommitted.isJudged ? [] : searching(past.commits)) if (newest.push(change) === NEWEST) break;
  return [
    ...[...edited, ...uncommitted.removed().filter(mayHoldNames)].map((path) => ({ path, change: uncommitted })),
    ...newest.flatMap((change) => [...replacedBy(change)]),
  ];
}

function* replacedBy(change: Version['change']): Generator<Version> {
  const added = new Set(change.added());
  for (const path of change.touched()) if (!added.has(path) && mayHoldNames(path)) yield { path, change };
}

/** After the leads come deleted files, since all that they had went with them. Within each part, the newest come first. */
function* everyVersion(past: Past, likeliest: Iterable<Version>): Generator<Version> {
  yield* likeliest;
  const deleted = [...formerSourcesOf(past)].filter(([path]) => past.gone.hasFile(path));
  for (const [path, age] of deleted.sort((a, b) => a[1] - b[1])) yield { path, change: past.changeAt(age) };
  for (const change of past.commits()) yield* replacedBy(change);
}
