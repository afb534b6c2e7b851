import { nameOf } from '../../core/paths.ts';
import { unwrap } from '../../formats/programs.ts';
import type { SimpleCommand } from '../../formats/shell.ts';

/** What tells this checkout from others. */
export interface Here {
  /** The tags, and the other branches. */
  refs: Set<string>;
  /** Some path of the project ends so, or once did. */
  has(path: string): boolean;
}

/** Their arguments are paths on another machine, in a container or in an archive. */
const REMOTE =
  /^(?:ssh|mosh|scp|sftp|rsync|rclone|kubectl|oc|docker(?:-compose)?|podman|nerdctl|lxc|incus|vagrant|multipass|adb|heroku|fly(?:ctl)?|gcloud|aws|az|ansible|chroot|nsenter|wsl|curl|wget|gh|glab|svn|hg|tar|unzip)$/;
const READS_HISTORY =
  /^(?:checkout|show|log|blame|annotate|cat-file|ls-tree|archive|rev-list|bisect|cherry-pick|revert|filter-(?:branch|repo))$/;
const REVISION = /[~^]\d*$|@\{|\w\.\.|^(?:origin|upstream)\/|^v?\d+\.\d|^[\da-f]{7,40}$|^[^:]+:./;
const OTHER_FOLDER = /^(?:-C|--(?:git-dir|work-tree|source|prefix|cwd|dir|directory))(?:=|$)/;
const THIS_FOLDER = /^\.\/?$|show-toplevel|PROJECT_(?:DIR|ROOT)|REPO_ROOT/;

function argumentsOf({ words }: SimpleCommand): [program: string, ...rest: string[]] {
  const [program = '', ...rest] = unwrap(words).map(({ value }) => value);
  return [nameOf(program), ...rest];
}

function isOutside(here: Here, folder: string): boolean {
  const inner = folder.replace(/^(?:\.\.(?:\/|$))+/, '');
  return !THIS_FOLDER.test(folder) && inner !== '' && !here.has(inner);
}

/** Its arguments name files of another revision, machine or folder. */
export function runsElsewhere(here: Here, command: SimpleCommand): boolean {
  const [program, ...rest] = argumentsOf(command);
  if (REMOTE.test(program) && rest.length > 0) return true;
  const flag = rest.findIndex((word) => OTHER_FOLDER.test(word));
  if (flag !== -1 && isOutside(here, rest[flag]?.split('=')[1] ?? rest[flag + 1] ?? '')) return true;
  return (
    program === 'git' && rest.some((word) => READS_HISTORY.test(word) || here.refs.has(word) || REVISION.test(word))
  );
}

/** The commands after it run on another revision or machine, or outside the project. */
export function leavesHere(here: Here, command: SimpleCommand): boolean {
  const [program, ...rest] = argumentsOf(command);
  const [first = '', second] = rest.filter((word) => !word.startsWith('-'));
  if (program === 'cd' || program === 'pushd') return isOutside(here, first);
  if (/^(?:ssh|mosh|chroot)$/.test(program)) return first !== '';
  if (REMOTE.test(program)) return rest.some((word) => /^(?:clone|checkout|ssh|shell|-it|-ti)$/.test(word));
  if (program !== 'git') return /^[\w.-]+@[\w.-]+:/.test(command.words[0]?.value ?? '');
  if (/^(?:clone|worktree|bisect)$/.test(first)) return true;
  const isNewBranch = rest.some((word) => /^-[bBcC]$/.test(word)) && rest.length === 3;
  return /^(?:checkout|switch)$/.test(first) && second !== undefined && !isNewBranch && !rest.includes('--');
}
