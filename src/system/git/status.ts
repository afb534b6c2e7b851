import { type Git, records } from './git.ts';
import type { Setting } from './settings.ts';

/** The repository's filters are programs, which comparing the working tree would run. */
export async function filtersOff(git: Git): Promise<Setting[]> {
  const { stdout } = await git.run(['config', '-z', '--name-only', '--get-regexp', '^filter\\.']);
  return records(stdout).map((key) => [key, key.endsWith('.required') ? 'false' : '']);
}

/**
 * The paths that may differ from the last commit, untracked ones too. `settings` are those of `filtersOff`, so a
 * filtered file can be listed though it has not changed.
 */
export async function dirtyPaths(git: Git, settings: Setting[]): Promise<string[]> {
  const args = ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=all'];
  return [...new Set(records(await git.output(args, { settings })).map((record) => record.slice(3)))];
}

/** A merge or a pick that has stopped at a conflict. */
export async function isMerging(git: Git): Promise<boolean> {
  return (await Promise.all([git.idOf('MERGE_HEAD'), git.idOf('CHERRY_PICK_HEAD')])).some(Boolean);
}
