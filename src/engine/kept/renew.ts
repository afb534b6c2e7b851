// A kept result some of whose stamps no longer hold. Nothing here may load the checks.

import { takeStamp } from '../../core/stamp.ts';
import type { Stamps } from '../../system/git/stamps/groups.ts';
import type { Answered } from '../../system/git/stamps/take.ts';
import type { Base } from '../views.ts';
import type { Asking } from './ask-again.ts';
import type { Conditions } from './conditions.ts';
import { areHarmless } from './harmless.ts';

export interface Doubts {
  /** Those whose stamps no longer hold. Only searches read them. */
  files: string[];
  /** The groups of git's stamps that still do. */
  held: Map<string, Stamps>;
  asking: Asking | undefined;
  base: Base | undefined;
}

/** Undefined if what has changed may matter. */
export async function renewIfHarmless(
  conditions: Conditions,
  { files, held, asking, base }: Doubts,
  env: NodeJS.ProcessEnv,
): Promise<Conditions | undefined> {
  const { paths, stamps, git, isStaged, leeway } = conditions;
  const answers = (await asking?.answers) ?? [];
  const moved = answers.filter(({ then, now }) => then.reply.whole !== now.reply.whole);
  const hasChanges = files.length + moved.length > 0 || base !== undefined;
  if ((hasChanges && !leeway) || moved.some(({ then, now }) => then.reply.shape !== now.reply.shape)) return undefined;
  const commits = moved.flatMap(({ then, now }) =>
    then.reply.commits.map((id, at): [string, string] => [id, now.reply.commits[at] ?? '']),
  );

  // Before the files are read, so that a later edit shows.
  const fresh = new Map(files.map((file) => [file, takeStamp(file, false)]));
  const passed = new Set(conditions.passed);
  const broken = Object.keys(git.groups).filter((name) => !held.has(name));
  const answered = answers.map(({ then, now }): Answered => [then.question, now]);
  const [isHarmless, taken = git] = await Promise.all([
    !hasChanges || (leeway && areHarmless(leeway, { files, commits, staged: isStaged, base, passed }, env)),
    asking?.stamper.take(git.root, broken, answered),
  ]);
  if (!isHarmless) return undefined;
  if (files.length + broken.length === 0) return conditions;
  return {
    ...conditions,
    stamps: stamps.map((stamp, at) => fresh.get(paths[at] ?? '') ?? stamp),
    git: { ...taken, groups: { ...Object.fromEntries(held), ...taken.groups } },
    passed: [...passed],
  };
}
