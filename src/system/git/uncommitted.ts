import { groupBy } from '../../core/collections.ts';
import type { Change, Rename } from '../../core/history.ts';
import { lazy, memoByName } from '../../core/memo.ts';
import { extensionOf, isInside, nameOf } from '../../core/paths.ts';
import { noteAsked, noteEveryPath, noteNamed, noteTraced, searching } from '../../core/recording.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';

const MAX_BYTES = 10 * 1024 * 1024;
const MAX_PAIRS = 10_000;
const NO_FILE = 'no file';
const MIN_SIMILARITY = 50;

/** The files that a change starts from. */
export interface Start {
  files: ReadonlySet<string>;
  read: Change['readBefore'];
  versionOf: Change['versionBefore'];
  list: Change['listBefore'];
  /** Those that the change modifies, if that is known. */
  edited: string[];
  isJudged: boolean;
}

export function contentIn(snapshot: Snapshot): Change['readAfter'] {
  return memoByName(async (path) => {
    if (snapshot.entry(path)?.kind !== 'file') return undefined;
    // That fixes the version. Taken after an edit, it would come to stand for the bytes that are remembered here.
    snapshot.versionOf?.(path);
    return snapshot.read(path, MAX_BYTES).catch(() => undefined);
  });
}

/** Git pairs only what is staged, and staging would write. So a plain `mv` is recognised here. */
export function uncommittedChange(
  { files, read, versionOf, list, edited, isJudged }: Start,
  snapshot: Snapshot,
  recall: Change['recall'],
): Change {
  const removed = searching(() => [...files].filter((path) => !snapshot.paths.hasFile(path)));
  const added = searching(() => snapshot.paths.files).filter((path) => !files.has(path));
  // A new file could be the new name of a removed one.
  if (removed.length > 0) noteEveryPath();
  const withAdded = (paths: string[]): string[] => {
    // For a judged change, the cache tests each new file by itself.
    if (!isJudged) noteEveryPath();
    return paths;
  };
  const touched = lazy(() => [...added, ...removed, ...edited]);
  const [readBefore, readAfter] = [noted(noteTraced, read), noted(noteNamed, contentIn(snapshot))];

  const renames = lazy(async () => {
    const keyOf = removed.length * added.length <= MAX_PAIRS ? extensionOf : nameOf;
    const wanted = new Set(removed.map(keyOf));
    const candidates = groupBy(
      added.filter((path) => wanted.has(keyOf(path))),
      keyOf,
    );
    const before = await linesOfAll(removed, readBefore);
    const after = await linesOfAll([...candidates.values()].flat(), readAfter);
    const pairs = removed.flatMap((from) =>
      (candidates.get(keyOf(from)) ?? [])
        .map((to) => ({ from, to, similarity: similarityOf(before.get(from), after.get(to)) }))
        .filter(({ similarity }) => similarity >= MIN_SIMILARITY),
    );
    return bestPairs(pairs);
  });
  return {
    commit: undefined,
    age: 0,
    isJudged,
    added: () => withAdded(added),
    removed: () => removed,
    async filesBefore(folder) {
      noteAsked('under', folder);
      return [...files].filter((path) => isInside(path, folder));
    },
    touched: () => withAdded(touched()),
    renames,
    readBefore,
    readAfter,
    versionBefore: noted(noteTraced, (path) => (files.has(path) ? versionOf(path) : NO_FILE)),
    versionAfter: noted(
      noteNamed,
      memoByName((path) => (snapshot.entry(path)?.kind === 'file' ? snapshot.versionOf?.(path) : NO_FILE)),
    ),
    recall,
    listBefore(folder) {
      noteAsked('in', folder);
      return list(folder);
    },
    listAfter: async (folder) => snapshot.paths.namesIn(folder),
  };
}

/** A search may have read the file first, so the reading itself is not enough to note. */
function noted<Value>(note: (path: string) => void, read: (path: string) => Value): (path: string) => Value {
  return (path) => {
    note(path);
    return read(path);
  };
}

async function linesOfAll(
  paths: string[],
  read: (path: string) => Promise<Uint8Array | undefined>,
): Promise<Map<string, Set<string>>> {
  const linesOf = async (path: string): Promise<[string, Set<string>]> => {
    const text = Buffer.from((await read(path)) ?? []).toString('latin1');
    return [path, new Set(text.split(/\r?\n/).filter(Boolean))];
  };
  return new Map(await Promise.all(paths.map(linesOf)));
}

function similarityOf(before = new Set<string>(), after = new Set<string>()): number {
  let shared = 0;
  for (const line of before) if (after.has(line)) shared++;
  return shared === 0 ? 0 : Math.floor((100 * shared) / Math.max(before.size, after.size));
}

function bestPairs(pairs: (Rename & { from: string })[]): Map<string, Rename> {
  const keepsName = ({ from, to }: { from: string; to: string }): number => Number(nameOf(from) === nameOf(to));
  const renames = new Map<string, Rename>();
  const taken = new Set<string>();
  for (const { from, to, similarity } of pairs.sort(
    (a, b) => b.similarity - a.similarity || keepsName(b) - keepsName(a),
  )) {
    if (renames.has(from) || taken.has(to)) continue;
    renames.set(from, { to, similarity });
    taken.add(to);
  }
  return renames;
}
