// A kept result some of whose stamps no longer hold. Nothing here may load the checks.

import { unique } from '../../core/collections.ts';
import type { Reply } from '../../core/recording.ts';
import { hasNames, takeStamp } from '../../core/stamp.ts';
import { addedTo } from '../../system/git/answers.ts';
import type { Stamps } from '../../system/git/stamps/groups.ts';
import type { Answered } from '../../system/git/stamps/take.ts';
import type { Base } from '../views.ts';
import type { Asking } from './ask-again.ts';
import type { Conditions } from './conditions.ts';
import { type Changes, differencesOf } from './differences.ts';
import { areHarmless, holdOnlyAdded } from './harmless.ts';

export interface Doubts {
  /** Those whose stamps no longer hold. Only searches read them. */
  files: string[];
  /** The groups of git's stamps that still do. */
  held: Map<string, Stamps>;
  asking: Asking | undefined;
  base: Base | undefined;
}

type Moved = [then: Reply, now: Reply];

/** Undefined if what has changed may matter. */
export async function renewIfHarmless(
  conditions: Conditions,
  { files, held, asking, base }: Doubts,
  env: NodeJS.ProcessEnv,
): Promise<Conditions | undefined> {
  const { paths, stamps, git, leeway } = conditions;
  const answers = (await asking?.answers) ?? [];
  const moved = answers.map(({ then, now }): Moved => [then.reply, now.reply]).filter(([a, b]) => a.whole !== b.whole);
  const changes = changesOf(conditions, { files, base }, moved);
  if (!changes) return undefined;
  // Fresh stamps would stop the next test from asking git. It has to ask while there are new files, which have no stamps,
  // and for a gate after a commit, since each later edit must be compared with that commit too.
  const keepsStamps = changes.added.length > 0 || (leeway?.isJudged === true && !base && moved.length > 0);

  // Before the files are read, so that a later edit shows.
  const fresh = new Map(keepsStamps ? [] : files.map((file) => [file, takeStamp(file, false)]));
  const broken = keepsStamps ? [] : Object.keys(git.groups).filter((name) => !held.has(name));
  const answered = answers.map(({ then, now }): Answered => [then.question, now]);
  const [passed, taken = git] = await Promise.all([
    files.length + moved.length === 0 && !base ? [] : keysIfHarmless(conditions, changes, env),
    keepsStamps ? undefined : asking?.stamper.take(git.root, broken, answered),
  ]);
  if (!passed) return undefined;
  if (fresh.size + broken.length + passed.length === 0) return conditions;
  return {
    ...conditions,
    stamps: stamps.map((stamp, at) => fresh.get(paths[at] ?? '') ?? stamp),
    git: { ...taken, groups: { ...Object.fromEntries(held), ...taken.groups } },
    passed: [...conditions.passed, ...passed],
  };
}

/** Undefined if a file has gone, a folder has gained what git ignores, or git's answers differ in any other way. */
function changesOf(
  { paths, stamps, isStaged, leeway }: Conditions,
  { files, base }: Pick<Doubts, 'files' | 'base'>,
  moved: Moved[],
): Changes | undefined {
  const lists = moved.map(([then, now]) => (then.shape === now.shape ? addedTo(then.listing, now.listing) : undefined));
  if (lists.includes(undefined)) return undefined;
  const added = unique(lists.flatMap((list) => list ?? []));
  const changed = new Set(files);
  const stale = paths.flatMap((file, at): Stamps => (changed.has(file) ? [[file, stamps[at] ?? '']] : []));
  const folders = stale.filter(([, stamp]) => hasNames(stamp));
  if (leeway && !holdOnlyAdded(leeway, folders, added)) return undefined;
  return {
    edited: stale.flatMap(([file, stamp]) => (hasNames(stamp) ? [] : file)),
    added,
    commits: moved.flatMap(([then, now]) =>
      then.commits.map((id, at): [string, string] => [id, now.commits[at] ?? '']),
    ),
    isStaged,
    base,
  };
}

/** The keys of the differences that are now found harmless for the first time. Undefined if any may matter. */
async function keysIfHarmless(
  { leeway, passed }: Conditions,
  changes: Changes,
  env: NodeJS.ProcessEnv,
): Promise<string[] | undefined> {
  const known = new Set<unknown>(passed);
  const untested = leeway && (await differencesOf(leeway, changes, env))?.filter(({ key }) => !known.has(key));
  return leeway && untested && (await areHarmless(leeway, untested))
    ? untested.flatMap(({ key }) => key ?? [])
    : undefined;
}
