import { type Change, RENAME_LIMIT } from '../../core/history.ts';
import { clearBest } from '../../documents/names.ts';
import { alikeAcross } from './content.ts';

/** Git then pairs only identical files, since comparing each with each would take too long. */
export async function hasTooManyRenames(change: Change): Promise<boolean> {
  const [removed, added] = [change.removed().length, change.added().length];
  if (removed * added <= RENAME_LIMIT ** 2) return false;
  const identical = [...(await change.renames()).values()].filter(({ similarity }) => similarity === 100).length;
  return (removed - identical) * (added - identical) > RENAME_LIMIT ** 2;
}

/** The new file that has most of a removed one's content, in a change that is too large for git to say. */
export async function heirInLargeChange(path: string, change: Change): Promise<string | undefined> {
  if (!(await hasTooManyRenames(change)) || (await change.renames()).has(path)) return undefined;
  const scored = await Promise.all(
    change.added().map(async (other) => ({ other, alike: await alikeAcross(change, path, other) })),
  );
  return clearBest(scored, ({ alike }) => alike, 0.5)?.other;
}
