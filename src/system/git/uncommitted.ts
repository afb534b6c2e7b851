import { groupBy } from '../../core/collections.ts';
import type { Change, Rename } from '../../core/history.ts';
import { lazy } from '../../core/memo.ts';
import { extensionOf, isInside, nameOf } from '../../core/paths.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import type { Git } from './git.ts';
import { blobReader, treeReader } from './objects.ts';

const MAX_BYTES = 1024 * 1024;
const MAX_PAIRS = 10_000;
const MIN_SIMILARITY = 50;

interface Difference {
  committed: Set<string>;
  removed: string[];
  added: string[];
}

/** Git pairs only what is staged, and staging would write. So a plain `mv` is recognised here. */
export function uncommittedChange(
  snapshot: Snapshot,
  git: Git,
  head: string,
  { committed, removed, added }: Difference,
): Change {
  const readBefore = (path: string): Promise<Buffer | undefined> => blobReader(git)(`${head}:${path}`);
  const readAfter = async (path: string): Promise<Uint8Array | undefined> =>
    snapshot.entry(path)?.kind === 'file' ? snapshot.read(path, MAX_BYTES).catch(() => undefined) : undefined;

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
    added: () => added,
    removed: () => removed,
    filesBefore: async (folder) => [...committed].filter((path) => isInside(path, folder)),
    touched: () => [...added, ...removed],
    renames,
    readBefore,
    readAfter,
    listBefore: (folder) => treeReader(git)(`${head}:${folder}`),
    listAfter: async (folder) => snapshot.paths.namesIn(folder),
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
