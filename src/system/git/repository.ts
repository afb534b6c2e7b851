import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { memo } from '../../core/memo.ts';
import { isRecording, noteNamePattern, notePath } from '../../core/recording.ts';
import { namesIfAny } from '../../core/stats.ts';
import { shellWord } from '../../core/text/shell-word.ts';
import { Git, records } from './git.ts';

export interface Repository {
  /** Runs in the top folder. */
  git: Git;
  /** The git folder that all its worktrees share. */
  commonFolder: string;
  /** Undefined before the first commit. */
  head: string | undefined;
  shallow: boolean;
  bare: boolean;
}

/**
 * An option that came with the oldest git that we support. An older git prints it back, which spares asking for the
 * version.
 */
const SINCE_2_31 = '--path-format=absolute';

/** Besides the settings, these decide what git can say of a given commit. A fetch into a partial clone adds a pack. */
const BEHIND_ANSWERS = ['shallow', 'objects/pack', 'objects/info/alternates', 'info/attributes'];

/** The repository that holds a folder, or the reason why there is none to read. */
export async function openRepository(folder: string, env?: NodeJS.ProcessEnv): Promise<Repository | string> {
  const questions = ['--is-bare-repository', '--is-inside-work-tree', '--is-shallow-repository', '--show-cdup'];
  const git = new Git(folder, env);
  const [{ status, stdout, complaint }] = await Promise.all([
    git.run(['rev-parse', SINCE_2_31, ...questions, '--git-common-dir', '--verify', '--quiet', 'HEAD']),
    // Only so that a change of the settings ends a kept result.
    isRecording() && git.run(['config', '-z', '--list', '--show-origin']),
  ]);
  if (status !== 0 && status !== 1) {
    const [, distrusted] = /(?:dubious ownership in repository at|unsafe repository \()\s?'(.*)'/.exec(complaint) ?? [];
    if (distrusted !== undefined)
      return `git finds dubious ownership, since another user owns this repository (if you trust it, run \`git config --global --add safe.directory ${shellWord(distrusted)}\`)`;
    return complaint.startsWith('not a git repository') ? 'this folder is not in a git repository' : complaint;
  }
  const [bare, inWorkTree, shallow, ...rest] = stdout.toString().split('\n');
  if (bare === SINCE_2_31) return 'git is older than 2.31, and has to be upgraded';
  if (bare !== 'true' && inWorkTree !== 'true') return 'this folder is not in a git working tree';
  const top = inWorkTree === 'true' ? resolve(realpathSync.native(folder), rest[0] ?? '') : folder;
  const commonFolder = rest.slice(inWorkTree === 'true' ? 1 : 0, status === 0 ? -2 : -1).join('\n');
  for (const name of BEHIND_ANSWERS) notePath(join(commonFolder, name), true);
  notePath(join(top, '.gitattributes'), false);
  noteNamePattern(/^\.gitattributes$/);
  return {
    git: new Git(top, env),
    commonFolder,
    head: status === 0 ? rest.at(-2) : undefined,
    shallow: shallow === 'true',
    bare: bare === 'true',
  };
}

/** Undefined on a detached head and outside a repository. */
export function currentBranch(root: string, env?: NodeJS.ProcessEnv): Promise<string | undefined> {
  return new Git(root, env).answer('symbolic-ref', '--quiet', '--short', 'HEAD');
}

export async function isPartialClone(git: Git): Promise<boolean> {
  return (
    (await git.run(['config', '--get-regexp', '^(remote\\..*\\.promisor|extensions\\.partialclone)$'])).status === 0
  );
}

/** Git marks each pack of a partial clone. Looking for that spares a question. */
export const isWholeClone = memo(({ commonFolder, shallow }: Repository): boolean => {
  return !shallow && !namesIfAny(join(commonFolder, 'objects/pack')).some((name) => name.endsWith('.promisor'));
});

/** Whether this is a partial clone whose filter leaves out trees, and not only the content of files. */
export async function mayLackTrees(git: Git): Promise<boolean> {
  const { stdout } = await git.run(['config', '-z', '--get-regexp', '\\.partialclonefilter$']);
  return records(stdout).some((setting) => !setting.includes('\nblob:'));
}

/** Why the working tree may not show what the remote's default branch has. */
export async function whyPartial({ git }: Repository): Promise<string | undefined> {
  if ((await git.answer('config', '--type=bool', 'core.sparseCheckout')) === 'true') return 'this is a sparse checkout';
  const branch = await git.answer('symbolic-ref', '--quiet', '--short', 'HEAD');
  const usual = (await git.answer('symbolic-ref', '--quiet', '--short', 'refs/remotes/origin/HEAD'))?.replace(
    /^origin\//,
    '',
  );
  return branch && usual && branch !== usual ? `this is not the default branch, ${usual}` : undefined;
}

/** The short names of local branches, and of those that a remote has. Undefined in a shallow clone, which has few. */
export async function listBranches({
  git,
  shallow,
}: Repository): Promise<{ local: string[]; remote: string[] } | undefined> {
  const { status, stdout } = await git.run(['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes']);
  const under = (prefix: RegExp): string[] =>
    stdout
      .toString()
      .split('\n')
      .flatMap((ref) => (prefix.test(ref) ? ref.replace(prefix, '') : []));
  return status === 0 && !shallow
    ? { local: under(/^refs\/heads\//), remote: under(/^refs\/remotes\/[^/]+\//) }
    : undefined;
}

const FETCH_ALL = 'In CI, check out with full history: `fetch-depth: 0`. Elsewhere, run `git fetch --unshallow`.';

export async function resolveCommit({ git, shallow }: Repository, revision: string): Promise<string> {
  const commit = revision.startsWith('-') ? undefined : await git.idOf(`${revision}^{commit}`);
  if (commit !== undefined) return commit;
  throw new UserError(`This repository has no commit named "${revision}".`, {
    code: 'unknown-revision',
    hint: shallow ? FETCH_ALL : 'Check the name, or fetch it first. In CI, check out with `fetch-depth: 0`.',
  });
}

/** Of a revision, and of the commit that has these parents. */
export async function mergeBase(repository: Repository, revision: string, parents: string[]): Promise<string> {
  const commit = await resolveCommit(repository, revision);
  const base = parents.length === 0 ? undefined : await repository.git.answer('merge-base', commit, ...parents);
  if (base !== undefined) return base;
  throw new UserError(`No common ancestor with "${revision}" is here, so what is new cannot be told.`, {
    code: 'no-merge-base',
    hint: FETCH_ALL,
  });
}
