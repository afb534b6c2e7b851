import { messageOf, Refusal } from '../errors.ts';
import { listed } from '../text/phrases.ts';

/** `what` continues the sentence that starts with the path. */
export function outdated(path: string, what = 'changed after this plan was made'): Refusal {
  return new Refusal(`${path} ${what}. No files were modified.`, {
    code: 'plan-outdated',
    hint: 'Run the command again and review the new plan.',
  });
}

export function removedSince(path: string): Refusal {
  return outdated(path, 'was removed after this plan was made');
}

/** A file can be deleted between the test that it exists and the read. */
export function explainVanished(error: unknown): never {
  const { code, path } = error as NodeJS.ErrnoException;
  throw path !== undefined && (code === 'ENOENT' || code === 'ENOTDIR') ? removedSince(path) : error;
}

export function wouldOverwrite(path: string, existing = path): Refusal {
  const what = existing === path ? 'already exists' : `differs only in letter case from ${existing}`;
  return new Refusal(`${path} ${what}, and nothing is ever overwritten. No files were modified.`, {
    code: 'target-exists',
    hint: `Move ${existing} away, then run the command again.`,
  });
}

export function forbiddenPlace(path: string, why: string): Refusal {
  return new Refusal(`${path} ${why}, where nothing is written. No files were modified.`, {
    code: 'outside-project',
    hint: 'Make that change by hand, or run the command in the folder that holds the file.',
  });
}

export function impossible(path: string, why: string): Refusal {
  return new Refusal(`${path} ${why}. No files were modified.`, {
    code: 'plan-invalid',
    hint: 'Run the command again for a new plan, or make that change by hand.',
  });
}

/** An error's message without what it says about the files, for a caller that knows better. */
export function reasonOf(error: unknown): string {
  return messageOf(error).replace(/\.( No files were modified\.)?$/, '');
}

/** Names a few of many paths. */
export function listedPaths(paths: readonly string[]): string {
  return listed(paths, 10);
}
