import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The worktrees of one repository share the memory of its main checkout. */
export function mainCheckoutOf(project: string): string {
  try {
    return resolve(
      project,
      /^gitdir: (.*)[/\\]\.git[/\\]worktrees[/\\]/.exec(readFileSync(join(project, '.git'), 'utf8'))?.[1] ?? '',
    );
  } catch {
    // In a main checkout, `.git` is a folder.
    return project;
  }
}
