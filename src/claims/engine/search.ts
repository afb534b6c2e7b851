import { unique } from '../../core/collections.ts';
import type { Change, Past } from '../../core/history.ts';

/** Whether something is true just before a change, and just after it. */
export interface Test {
  before(change: Change): Promise<boolean>;
  after(change: Change): Promise<boolean>;
}

/** So many versions are asked for at once. They share one round trip to git. */
const SAMPLES = 8;

/** The changes that may have touched these files or folders, newest first. */
export function changesToAny(past: Past, paths: readonly string[]): Change[] {
  return [past.uncommitted, ...unique(paths.flatMap((path) => past.changesTo(path))).sort((a, b) => a.age - b.age)];
}

/**
 * The newest of `changes` that turned a test from true to false. This is the one search of history.
 *
 * Samples find the place to look, the oldest change among them. If the test holds at none, it may still have held for a
 * short time between two, which only a `thorough` search finds: it reads every version.
 */
export async function findTurn(changes: Change[], test: Test, thorough: boolean): Promise<Change | undefined> {
  const start = await narrow(changes, test, 0, changes.length - 1);
  if (start === undefined) return thorough ? scan(changes, test) : undefined;
  // Commits of side branches lie between the others, so the turn may be some way off from where the samples point.
  return (await scan(changes.slice(start), test)) ?? scan(changes.slice(0, start), test);
}

/** The index of the newest change, from `first` to `last`, before which samples show the test to hold. */
async function narrow(changes: Change[], test: Test, first: number, last: number): Promise<number | undefined> {
  const count = Math.min(SAMPLES, last - first + 1);
  const indexes = Array.from(
    { length: count },
    (_, at) => first + Math.round((at * (last - first)) / (count - 1 || 1)),
  );
  const results = await Promise.all(indexes.map((index) => changes[index] && test.before(changes[index])));
  const hit = results.indexOf(true);
  const [newer = first - 1, found] = [indexes[hit - 1], indexes[hit]];
  return found === undefined || found === newer + 1 ? found : narrow(changes, test, newer + 1, found);
}

async function scan(changes: Change[], test: Test): Promise<Change | undefined> {
  for (let from = 0, size = 1; from < changes.length; from += size, size *= SAMPLES) {
    const batch = changes.slice(from, from + size);
    const turns = await Promise.all(batch.map(async (one) => (await test.before(one)) && !(await test.after(one))));
    const turn = batch[turns.indexOf(true)];
    if (turn) return turn;
  }
  return undefined;
}
