import { digest } from '../apply/disk.ts';
import { contentOf } from '../content.ts';
import { locate } from '../snapshot/locate.ts';
import { type Snapshot, streamOf } from '../snapshot/snapshot.ts';
import { type Input, PROJECT } from './plan.ts';

/** A file of this size is read without asking for its size first. */
const SMALL_BYTES = 64 * 1024;

/** What stands at a path now, for a file of any size. A link counts as itself. */
export async function inputAt(snapshot: Snapshot, path: string): Promise<Input> {
  const entry = snapshot.entry(path);
  if (entry?.kind === 'link') return { root: PROJECT, path, state: 'link', target: entry.target };
  const found = locate(snapshot, path);
  if (found?.kind !== 'file') return { root: PROJECT, path, state: found ? 'present' : 'absent' };
  const small = snapshot.peek?.(found.path, SMALL_BYTES);
  const { sha256, size } = await digest(small ? contentOf(small) : await streamOf(snapshot, found.path));
  return { root: PROJECT, path, state: 'content', sha256, size };
}
