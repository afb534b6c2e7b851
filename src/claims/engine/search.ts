import type { Subject } from '../../core/by-content/by-content.ts';
import { unique } from '../../core/collections.ts';
import { shortDigest } from '../../core/digest.ts';
import type { Change, Past } from '../../core/history.ts';
import { memo, memoByName } from '../../core/memo.ts';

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

/** A search of the changes to some files, whose test reads no other file. */
interface KeptTurn {
  /** All that the test depends on besides those files. Undefined if that is not known, and then nothing is kept. */
  subject: Subject | undefined;
  paths: readonly string[];
  oldestAge?: number;
  thorough: boolean;
}

/** As `findTurn`. The answer is kept until a commit changes one of the files, unless it rests on today's content. */
export async function findTurnIn(past: Past, test: Test, search: KeptTurn): Promise<Change | undefined> {
  const { subject, paths, oldestAge = Number.POSITIVE_INFINITY, thorough } = search;
  const changes = changesToAny(past, paths).filter(({ age }) => age <= oldestAge);
  if (!subject) return findTurn(changes, test, thorough);
  const { uncommitted } = past;
  const files = [historyOf(past)(paths.join('\0')), ...paths, ...paths.map(uncommitted.versionBefore)];
  let turn: Change | undefined;
  const at = await uncommitted.recall([...subject, Number(thorough), changes.length, ...files], async () => {
    let hasReadToday = false;
    const after = (change: Change): Promise<boolean> => {
      hasReadToday ||= change === uncommitted;
      return test.after(change);
    };
    turn = await findTurn(changes, { ...test, after }, thorough);
    return hasReadToday ? undefined : turn ? changes.indexOf(turn) : -1;
  });
  return at === undefined ? turn : changes[at];
}

/** Of all the paths together, since two branches may have the same commits in another order. */
const historyOf = memo((past: Past) =>
  memoByName((joined) => {
    const ids = changesToAny(past, joined.split('\0')).map(({ commit }) => commit?.id);
    return shortDigest(ids.join());
  }),
);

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
