import type { CheckContext } from '../../core/check.ts';
import { sole } from '../../core/collections.ts';
import type { Change } from '../../core/history.ts';
import { wordsOfName } from '../../documents/names.ts';
import { Reader } from '../../documents/reader.ts';
import type { Runner } from '../../formats/tasks/runners.ts';
import { changesToAny } from '../engine/search.ts';
import { after, before, type World } from '../engine/world.ts';
import { type Source, tasksOf } from './declared.ts';

/** Commands by name. */
type Tasks = ReadonlyMap<string, string>;

/** What one change did to a manifest. */
interface Revision {
  change: Change;
  before: Tasks;
  after: Tasks;
}

/** The change that took a task from a file. */
export interface Loss extends Source {
  runner: Runner;
  /** With the prefix. */
  name: string;
  change: Change;
}

export interface Heir {
  name: string;
  /** It runs the same command, or that with words added or left out. */
  isSure: boolean;
}

/**
 * The present name of a lost task's command, if each change on the way gave that exactly one new name.
 * `writtenIn` finds the change that wrote the old name into the text.
 */
export async function heirOf(
  context: CheckContext,
  { runner, path, prefix, name: fullName, change }: Loss,
  writtenIn: () => Promise<Change | undefined>,
): Promise<Heir | undefined> {
  const name = fullName.slice(prefix.length);
  const changes = changesToAny(await context.history.past(), [path]).toReversed();
  const between = (oldest: number, newest: number): Promise<Revision[]> =>
    Promise.all(
      changes.filter(({ age }) => newest < age && age < oldest).map((one) => revisionOf(context, runner, path, one)),
    );
  const present = (await new Reader(context).parse(path, tasksOf(runner)))?.tasks ?? new Map();
  const since = (revision: Revision): Promise<Heir | undefined> =>
    follow(revision, name, present, () => between(revision.change.age, -1));

  const last = await revisionOf(context, runner, path, change);
  const heir = await since(last);
  if (!heir) return undefined;
  // The name may have stood for another command when the text was written.
  const earlier = (await between((await writtenIn())?.age ?? Number.POSITIVE_INFINITY, change.age)).find(
    (one) =>
      one.before.has(name) &&
      one.before.get(name) !== last.before.get(name) &&
      (!one.after.has(name) || takersOf(one, name).length > 0),
  );
  const other = earlier && (await since(earlier));
  return { name: prefix + (other ?? heir).name, isSure: heir.isSure && !earlier };
}

export async function revisionOf(
  context: CheckContext,
  runner: Runner,
  path: string,
  change: Change,
): Promise<Revision> {
  const tasksIn = async (world: World): Promise<Tasks> => (await world.read(path, tasksOf(runner)))?.tasks ?? new Map();
  const [old, fresh] = await Promise.all([
    tasksIn(before(context, change, [path])),
    tasksIn(after(context, change, [path])),
  ]);
  return { change, before: old, after: fresh };
}

/** The names to which a change gave the command that it took from `name`. */
function takersOf({ before, after }: Revision, name: string): string[] {
  const command = before.get(name);
  if (!command || after.get(name) === command) return [];
  return [...after].flatMap(([other, runs]) => (runs === command && before.get(other) !== command ? other : []));
}

/** Follows the command that `first` took from a name, and not the names that it had since, to the present tasks. */
async function follow(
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
