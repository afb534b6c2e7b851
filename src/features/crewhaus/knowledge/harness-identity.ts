import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { unlistedTree } from '../../../core/snapshot/working-tree.ts';
import type { Location } from '../retention/harness.ts';
import { type Identity, newId, type OwnLog, readOwnLog } from './identity.ts';
import type { Redactor } from './redactor.ts';

/** A folder that was moved keeps its id. A copy gets one of its own, as does the second of two that have the same. */
export async function identityOf(
  location: Location,
  harness: string,
  redactor: Redactor,
  taken: string[],
): Promise<Identity> {
  const folder = join(location.root, harness);
  const [log, name] = [await readOwnLog(location.files.snapshot, harness), redactor(basename(folder))];
  const kept = log.id === undefined || taken.includes(log.id) || (await isCopy(log, folder)) ? undefined : log.id;
  return {
    name: typeof name === 'string' ? name : 'unknown',
    id: kept ?? newId(folder, new Date(location.now).toISOString()),
    ...{ folder, log },
  };
}

/** Whether the harness that got this id is still where it was. */
async function isCopy({ id, folder: former }: OwnLog, folder: string): Promise<boolean> {
  if (!former || former === folder) return false;
  try {
    const real = realpathSync.native(former);
    return real !== folder && (await readOwnLog(unlistedTree(real), '')).id === id;
  } catch {
    return false;
  }
}
