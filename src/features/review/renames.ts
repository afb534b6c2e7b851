import { fateOf } from '../../claims/paths/fate.ts';
import type { CheckContext } from '../../core/check.ts';

/** Where a file or folder that is gone has been moved, if history shows it. */
export async function newPathOf(context: CheckContext, path: string): Promise<string | undefined> {
  const successor = context.snapshot.paths.has(path) ? undefined : (await fateOf(context, path))?.successor;
  return successor?.how === 'moved' ? successor.path : undefined;
}
