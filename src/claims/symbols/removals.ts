import type { CheckContext } from '../../core/check.ts';
import type { Change, Past } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { type Defined, definitionTest } from '../../formats/source/definitions.ts';
import { WordSearch } from '../../formats/source/word-search.ts';
import { formerSourcesOf, leadsFor, MOST_LEADS, mayDefine, originOf, type Version } from './leads.ts';
import type { Mention } from './mentions.ts';
import { codeFilesOf, sourceBytes } from './presence.ts';

/** The change that took a definition out of a file. */
export interface Removal {
  path: string;
  change: Change;
  before: string;
  after: string;
}

/** So many names get leads, and so many leads are read before the history is gone through in order. */
const MOST_LIKELY = 300;
const BATCH = 200;
/** Asking git for a file takes as long as reading this much of one. */
const BYTES_PER_READ = 1024;
const MOST_VERSIONS = 48;

export const textOf = memo((bytes: Uint8Array): string => sourceBytes(bytes)?.toString('latin1') ?? '');

export interface Definitions {
  /** For each name, an old file that defined it. */
  found: Map<string, Version & { kind: Defined }>;
  /** The search reached its limit while there were names to find and versions to read. */
  isCut: boolean;
}

export async function findDefinitions(context: CheckContext, past: Past, mentions: Mention[]): Promise<Definitions> {
  const names = new Map(mentions.map(({ name }) => [name.replace(/^--/, ''), { name, test: definitionTest(name) }]));
  const words = new WordSearch(names.keys());
  const found: Definitions['found'] = new Map();
  const searchIn = async (versions: Version[]): Promise<number> => {
    const contents = await Promise.all(
      versions.map(({ path, change, isBefore }) => (isBefore ? change.readBefore(path) : change.readAfter(path))),
    );
    for (const [at, version] of versions.entries()) {
      const content = contents[at];
      const bytes = sourceBytes(content);
      const seen = new Set<string>();
      if (bytes) words.scan(bytes, (word) => seen.add(word));
      for (const word of seen) {
        const wanted = names.get(word);
        const kind = content && wanted?.test(textOf(content));
        if (!wanted || !kind) continue;
        found.set(wanted.name, { ...version, kind });
        words.forget(word);
      }
    }
    return contents.reduce((sum, content) => sum + Math.max(content?.length ?? 0, BYTES_PER_READ), 0);
  };

  const isSmall = codeFilesOf(context).length + countOldVersions(past) <= BATCH;
  let spent = isSmall ? 0 : await searchIn(await likeliestVersions(past, mentions));
  const rest = everyVersion(context, past);
  while (found.size < names.size) {
    const batch = take(rest, BATCH);
    if (batch.length === 0) break;
    if (spent >= context.policy.limits.historyBytes) return { found, isCut: true };
    spent += await searchIn(batch);
  }
  return { found, isCut: false };
}

function take<Item>(items: Iterator<Item>, most: number): Item[] {
  const taken: Item[] = [];
  for (let next = items.next(); !next.done; next = items.next()) if (taken.push(next.value) === most) break;
  return taken;
}

function countOldVersions(past: Past): number {
  return [...formerSourcesOf(past).keys()].reduce((sum, path) => sum + (past.lastChanges().get(path)?.count ?? 0), 0);
}

/** Deleted files come first, since all that they defined went with them. Within each kind, the newest come first. */
function* everyVersion(context: CheckContext, past: Past): Generator<Version> {
  const sources = formerSourcesOf(past);
  const deleted = new Map([...sources].filter(([path]) => past.gone.hasFile(path)).sort((a, b) => a[1] - b[1]));
  for (const [path, age] of deleted) yield { path, change: past.changeAt(age), isBefore: true };
  for (const change of past.commits()) {
    const added = new Set(change.added());
    for (const path of change.touched())
      if (sources.has(path) && !added.has(path) && deleted.get(path) !== change.age)
        yield { path, change, isBefore: true };
  }
  // An edit that is not committed yet may have removed the name.
  for (const path of codeFilesOf(context))
    if (mayDefine(path)) yield { path, change: past.uncommitted, isBefore: true };
}

/** Every name gets its best lead before any gets its second. */
async function likeliestVersions(past: Past, mentions: Mention[]): Promise<Version[]> {
  const origins = await Promise.all(mentions.map((mention) => originOf(past, mention)));
  const leads = mentions.slice(0, MOST_LIKELY).map((mention, at) => leadsFor(past, mention, origins[at]));
  const picked = new Map<string, Version>();
  for (let rank = 0; rank < MOST_LEADS; rank++) {
    for (const version of leads.flatMap((list) => list[rank] ?? [])) {
      if (picked.size < MOST_LIKELY) picked.set(`${version.change.age} ${version.path}`, version);
    }
  }
  return [...picked.values()];
}

/** Follows a file from a version that had something, through renames, to the change after which it did not. */
export async function findRemoval(
  past: Past,
  from: Version,
  has: (text: string) => boolean,
): Promise<Removal | undefined> {
  const { path } = from;
  const later = [past.uncommitted, ...past.changesTo(path)]
    .filter(({ age }) => age < from.change.age + Number(from.isBefore))
    .reverse();
  const removal = await firstWithout(later, path, has);
  if (!removal) return undefined;
  const remains = removal.after === '' ? await removal.change.readAfter(path) : undefined;
  // A file that grew too large to read has not lost anything.
  if (remains && !sourceBytes(remains)) return undefined;
  const moved = removal.after === '' ? (await removal.change.renames()).get(path)?.to : undefined;
  const heir = moved === undefined ? undefined : await removal.change.readAfter(moved);
  if (moved === undefined || !heir) return removal;
  return has(textOf(heir))
    ? findRemoval(past, { path: moved, change: removal.change, isBefore: false }, has)
    : { ...removal, after: textOf(heir) };
}

/** `changes` run from old to new. A long list is narrowed by samples first. */
async function firstWithout(
  changes: Change[],
  path: string,
  has: (text: string) => boolean,
): Promise<Removal | undefined> {
  const text = async (bytes: Promise<Uint8Array | undefined>): Promise<string> =>
    textOf((await bytes) ?? new Uint8Array());
  const step = changes.length > MOST_VERSIONS ? Math.ceil(changes.length / 16) : 1;
  const samples = changes.filter((_, at) => (changes.length - 1 - at) % step === 0);
  const afters = await Promise.all(samples.map((change) => text(change.readAfter(path))));
  // On side branches a name may come and go. What counts is its last going.
  const at = afters.findLastIndex(has) + 1;
  const [previous, change] = [samples[at - 1], samples[at]];
  if (!change) return undefined;
  if (step > 1)
    return firstWithout(
      changes.slice(previous ? changes.indexOf(previous) + 1 : 0, changes.indexOf(change) + 1),
      path,
      has,
    );
  const before = await text(change.readBefore(path));
  if (has(before)) return { path, change, before, after: afters[at] ?? '' };
  const befores = await Promise.all(samples.map((one) => text(one.readBefore(path))));
  const exact = befores.findLastIndex((one, index) => has(one) && !has(afters[index] ?? ''));
  const culprit = samples[exact];
  return culprit && { path, change: culprit, before: befores[exact] ?? '', after: afters[exact] ?? '' };
}

/** Code that goes while a manifest changes may have become a dependency. */
export function mayBeInLibrary({ change }: Removal): boolean {
  return change
    .touched()
    .some((path) => /^(?:package\.json|pyproject\.toml|go\.mod|Cargo\.toml|\.gitmodules)$/.test(path));
}
