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
import { differencesOf } from './differences.ts';
import { areHarmless, holdOnlyAdded, pathOf } from './harmless.ts';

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
  // Before the files are read, so that a later edit shows.
  const fresh = new Map(files.map((file) => [file, takeStamp(file, false)]));
  const answers = (await asking?.answers) ?? [];
  const moved = answers.map(({ then, now }): Moved => [then.reply, now.reply]).filter(([a, b]) => a.whole !== b.whole);
  if (files.length + moved.length > 0 || base) {
    const added = await filesAddedHarmlessly(conditions, { files, moved, base }, env);
    if (!added) return undefined;
    // New files have no stamps, and a judged change is held against every commit since the run. So git must be asked again.
    if (added.length > 0 || leeway?.isJudged) return conditions;
  }

  const broken = Object.keys(git.groups).filter((name) => !held.has(name));
  if (files.length + broken.length === 0) return conditions;
  const answered = answers.map(({ then, now }): Answered => [then.question, now]);
  const taken = (await asking?.stamper.take(git.root, broken, answered)) ?? git;
  return {
    ...conditions,
    stamps: stamps.map((stamp, at) => fresh.get(paths[at] ?? '') ?? stamp),
    git: { ...taken, groups: { ...Object.fromEntries(held), ...taken.groups } },
  };
}

/** Undefined if these or any other change may matter. */
async function filesAddedHarmlessly(
  { paths, stamps, isStaged, leeway }: Conditions,
  { files, moved, base }: Pick<Doubts, 'files' | 'base'> & { moved: Moved[] },
  env: NodeJS.ProcessEnv,
): Promise<string[] | undefined> {
  const lists = moved.map(([then, now]) => (then.shape === now.shape ? addedTo(then.listing, now.listing) : undefined));
  if (!leeway || lists.includes(undefined)) return undefined;
  const added = unique(lists.flatMap((list) => list ?? []));
  const changed = new Set(files);
  const stale = paths.flatMap((file, at): Stamps => (changed.has(file) ? [[file, stamps[at] ?? '']] : []));
  if (
    !holdOnlyAdded(
      leeway,
      stale.filter(([, stamp]) => hasNames(stamp)),
      added,
    )
  )
    return undefined;

  const edited = stale.flatMap(([file, stamp]) => (hasNames(stamp) ? [] : pathOf(leeway, file)));
  const commits = moved.flatMap(([then, now]) =>
    then.commits.map((id, at): [string, string] => [id, now.commits[at] ?? '']),
  );
  const differences = await differencesOf(leeway, { edited, added, commits, isStaged, base }, env);
  return differences && (await areHarmless(leeway, differences)) ? added : undefined;
}
