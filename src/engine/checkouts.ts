import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The worktrees of one repository share the memory of its main checkout. */
export function mainCheckoutOf(project: string): string {
  return resolve(project, /^gitdir: (.*)[/\\]\.git[/\\]worktrees[/\\]/.exec(textOf(join(project, '.git')))?.[1] ?? '');
}

/** The files of git of which one changes when a checkout, or a revision, comes to another commit or gains history. */
export function headFilesOf(root: string, revision?: string): string[] {
  const own = resolve(root, /^gitdir: (.*)/.exec(textOf(join(root, '.git')))?.[1] ?? '.git');
  const common = resolve(own, textOf(join(own, 'commondir')).trim());
  const branch = /^ref: (.*)/.exec(textOf(join(own, 'HEAD')))?.[1] ?? 'HEAD';
  const name = revision?.split(/[~^]|@\{/)[0];
  const named = name ? ['', 'refs', 'refs/heads', 'refs/remotes', 'refs/tags'].map((folder) => join(folder, name)) : [];
  return [
    join(own, 'HEAD'),
    ...[branch, ...named, 'packed-refs', 'reftable', 'shallow'].map((name) => join(common, name)),
  ];
}

/** Empty for what is no file, as `.git` in a main checkout. */
function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
