import { join } from 'node:path';
import type { Operation, Roots } from '../plan/plan.ts';
import { linkStatsIfAny, statsIfAny } from '../stats.ts';

/** Why a person must approve this operation, if the file shows that someone meant it to stay as it is. */
export function cautionAbout(roots: Roots, { op, root, path }: Operation): string | undefined {
  const folder = roots[root];
  if (folder === undefined || op === 'create' || op === 'copy') return undefined;
  // The applier refuses a file that it cannot reach, and says why.
  const stats = (op === 'move' || op === 'remove' ? linkStatsIfAny : statsIfAny)(join(folder, path));
  if (!stats?.isFile()) return undefined;
  if ((stats.mode & 0o200) === 0 && op !== 'chmod') return `${path} is read-only`;
  if (stats.nlink > 1) return `${path} has other hard links, which would keep the old content`;
  return undefined;
}
