import { createHash } from 'node:crypto';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';

const MAX_BYTES = 8 * 1024 * 1024;

/**
 * Which of `paths` a commit has with other content than the snapshot. Asking git to compare the working tree would run
 * the repository's filters, so the ids are worked out here.
 */
export function editedFiles(committed: ReadonlyMap<string, string>, snapshot: Snapshot, paths: string[]): string[] {
  const wanted = new Set(paths);
  return [...committed].filter(([path, id]) => wanted.has(path) && !hasId(snapshot, path, id)).map(([path]) => path);
}

function hasId(snapshot: Snapshot, path: string, id: string): boolean {
  if (snapshot.idOf) return snapshot.idOf(path) === id;
  const bytes = snapshot.peek?.(path, MAX_BYTES);
  if (!bytes) return false;
  const fits = (content: Uint8Array): boolean =>
    createHash(id.length === 64 ? 'sha256' : 'sha1')
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest('hex') === id;
  // A checkout on Windows has other line ends than the commit.
  return fits(bytes) || fits(Buffer.from(Buffer.from(bytes).toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
}
