import { sole } from '../../core/collections.ts';
import type { Change } from '../../core/history.ts';
import { wordsOfName } from '../../documents/names.ts';

/** Commands by name. */
export type Tasks = ReadonlyMap<string, string>;

/** What one change did to a manifest. */
export interface Revision {
  change: Change;
  before: Tasks;
  after: Tasks;
}

export interface Heir {
  name: string;
  /** It runs the same command, or that with words added or left out. */
  isSure: boolean;
}

/** The names to which a change gave the command that it took from `name`. */
export function takersOf({ before, after }: Revision, name: string): string[] {
  const command = before.get(name);
  if (!command || after.get(name) === command) return [];
  return [...after].flatMap(([other, runs]) => (runs === command && before.get(other) !== command ? other : []));
}

/** Follows the command that `first` took from a name, and not the names that it had since, to the present tasks. */
export async function heirOf(
  first: Revision,
  oldName: string,
  present: Tasks,
  /** Oldest first. */
  later: () => Promise<Revision[]>,
): Promise<Heir | undefined> {
  const command = first.before.get(oldName) ?? '';
  let name = sole(takersOf(first, oldName));
  if (name === undefined) return undefined;
  if (present.get(name) === command) return { name, isSure: true };
  for (const revision of await later()) {
    const takers = takersOf(revision, name);
    const isDropped = revision.before.has(name) && !revision.after.has(name);
    if (takers.length > 0 || isDropped) name = sole(takers);
    if (name === undefined) return undefined;
  }
  const now = present.get(name);
  if (now === undefined) return undefined;
  const [fewer = [], more = []] = [command, now].map(wordsOfName).sort((a, b) => a.length - b.length);
  return { name, isSure: fewer.length > 0 && fewer.every((word) => more.includes(word)) };
}
