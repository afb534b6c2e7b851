import { createHash } from 'node:crypto';
import type { ByContent } from '../../core/by-content/by-content.ts';
import type { Past } from '../../core/history.ts';
import { memoByName } from '../../core/memo.ts';
import { noteNamed, searching } from '../../core/recording.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';

const MAX_BYTES = 8 * 1024 * 1024;

/**
 * Tells which of some paths a commit has with other content than the snapshot. Asking git to compare the working tree would run
 * the repository's filters, so the ids are worked out here.
 */
export function editedFiles(
  committed: ReadonlyMap<string, string>,
  snapshot: Snapshot,
  byContent: ByContent,
): Past['edited'] {
  const isEdited = memoByName((path) => !hasId(snapshot, path, committed.get(path) ?? '', byContent));
  return async (paths) => {
    for (const path of paths) noteNamed(path);
    return paths.filter((path) => committed.has(path) && isEdited(path));
  };
}

/** The files that both snapshots have, with other content. */
export async function editedSince(
  base: Snapshot,
  snapshot: Snapshot,
  {
    differing = searching(() => snapshot.paths.files),
    byContent,
  }: { differing?: readonly string[] | undefined; byContent: ByContent },
): Promise<string[]> {
  const edited: string[] = [];
  for (const path of differing) {
    const isSame = searching(() => {
      if ([base, snapshot].some((one) => !one.paths.hasFile(path) || one.entry(path)?.kind !== 'file')) return true;
      const id = base.idOf?.(path);
      return id === undefined ? haveSameBytes(base, snapshot, path) : hasId(snapshot, path, id, byContent);
    });
    if (isSame !== true && !(await isSame)) edited.push(path);
  }
  return edited;
}

async function haveSameBytes(base: Snapshot, snapshot: Snapshot, path: string): Promise<boolean> {
  const [old, current] = await Promise.all([base, snapshot].map((one) => one.read(path, MAX_BYTES).catch(() => {})));
  return old !== undefined && current !== undefined && Buffer.compare(old, current) === 0;
}

function hasId(snapshot: Snapshot, path: string, id: string, byContent: ByContent): boolean {
  if (snapshot.idOf) return snapshot.idOf(path) === id;
  const isSame = byContent.recall(['has id', snapshot.versionOf?.(path), id], () => {
    const bytes = snapshot.peek?.(path, MAX_BYTES);
    return bytes && hashesTo(bytes, id);
  });
  return isSame === true;
}

function hashesTo(bytes: Uint8Array, id: string): boolean {
  const fits = (content: Uint8Array): boolean =>
    createHash(id.length === 64 ? 'sha256' : 'sha1')
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest('hex') === id;
  // A checkout on Windows has other line ends than the commit.
  return fits(bytes) || fits(Buffer.from(Buffer.from(bytes).toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
}
