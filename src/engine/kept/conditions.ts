// What must still be so for a kept result to be the one that a new run would give.

import { sha256 } from '../../core/digest.ts';
import type { Recording, Reply } from '../../core/recording.ts';
import { ABSENT, stampHolds } from '../../core/stamp.ts';
import { type Question, replyOf } from '../../system/git/answers.ts';
import { Git } from '../../system/git/git.ts';
import type { Changes, Leeway } from './harmless.ts';

export interface Conditions {
  /** In milliseconds. */
  from: number;
  until: number;
  variables: string[];
  /** Only a digest, since a value may be a secret. */
  values: string;
  paths: string[];
  stamps: string[];
  answers: [question: string, reply: Reply][];
  leeway: Leeway | undefined;
}

export function conditionsOf(recording: Recording, started: Date, leeway: Leeway | undefined): Conditions {
  return {
    from: started.getTime(),
    until: recording.until,
    variables: [...recording.variables.keys()],
    values: digestOfValues([...recording.variables.values()]),
    paths: [...recording.stamps.keys()],
    stamps: [...recording.stamps.values()],
    answers: [...recording.answers],
    leeway,
  };
}

export async function conditionsHold(
  conditions: Conditions,
  env: NodeJS.ProcessEnv,
  judged: Pick<Changes, 'staged' | 'base'>,
): Promise<boolean> {
  const { from, until, variables, values, paths, stamps, answers, leeway } = conditions;
  const now = Date.now();
  if (now < from || now >= until || digestOfValues(variables.map((name) => env[name])) !== values) return false;
  const asked = answers.map(async ([question, then]) => {
    const { folder, args, ...options }: Question = JSON.parse(question);
    return { then, now: replyOf(args, await new Git(folder, env).unrecorded().run(args, options)) };
  });
  // Git is at work meanwhile.
  const files = paths.filter((path, at) => !stampHolds(path, stamps[at] ?? ''));
  const searched = new Set(files.length > 0 ? leeway?.searched.map(([file]) => file) : []);
  if (!files.every((file) => searched.has(file))) return false;
  const moved = (await Promise.all(asked)).filter(({ then, now }) => then.whole !== now.whole);
  if (files.length + moved.length === 0 && !judged.base) return true;

  if (!leeway || moved.some(({ then, now }) => then.shape !== now.shape)) return false;
  const commits = moved.flatMap(({ then, now }) =>
    then.commits.map((id, at): [string, string] => [id, now.commits[at] ?? '']),
  );
  return (await import('./harmless.ts')).areHarmless(leeway, { files, commits, ...judged }, env);
}

/** What is stored as it stands, and may come from the text of a file: a hook's program, say, that was looked for on PATH. */
export function wordsIn({ variables, paths, stamps, answers, leeway }: Conditions): string[] {
  return [
    ...variables,
    ...(leeway?.named ?? []),
    ...paths.filter((_, at) => stamps[at]?.endsWith(ABSENT)),
    ...answers.map(([question]) => question),
  ];
}

function digestOfValues(values: (string | undefined)[]): string {
  return sha256(JSON.stringify(values));
}
