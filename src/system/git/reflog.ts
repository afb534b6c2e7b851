import { memo } from '../../core/memo.ts';
import { type Git, PLAIN_DIFF, records } from './git.ts';

/** One change of what HEAD names. */
export interface Move {
  commit: string;
  /** Seconds since the epoch. */
  time: number;
  /** Git's word for it, such as `commit (amend)`, `pull` or `checkout`. */
  action: string;
}

/** Oldest first, as they were when this `git` was first asked. None where the repository keeps no such log. */
export const movesOfHead = memo(async (git: Git): Promise<Move[]> => {
  const { stdout } = await git.run(['log', '--walk-reflogs', '-z', '--date=unix', '--format=%H %gd %gs', 'HEAD', '--']);
  return records(stdout)
    .map((record) => {
      const [, commit = '', time, action = ''] = /^(\w+) \S*\{(\d+)\} ([^:]*)/.exec(record) ?? [];
      return { commit, time: Number(time), action };
    })
    .reverse();
});

export async function pathsChangedBetween(git: Git, from: string, to: string): Promise<string[]> {
  return from === to
    ? []
    : records(await git.output(['diff-tree', '-r', ...PLAIN_DIFF, '--name-only', '--no-renames', from, to]));
}
