import type { Files } from '../../../core/check.ts';
import type { Reflection } from './log.ts';

/** Of a file that exists. The snapshot must be one that lists the project's files. */
export function isUnshared({ snapshot }: Files, path: string): boolean {
  return !snapshot.paths.hasFile(path);
}

/**
 * The file that decides how private an entry's text is. If any copy is in a file that git does not ignore, it is
 * public.
 */
export function sourceOf(context: Files, { copies, main }: Reflection): string {
  return (copies.find(({ file }) => !isUnshared(context, file.path)) ?? main).file.path;
}

export function isPrivate(context: Files, entry: Reflection): boolean {
  return isUnshared(context, sourceOf(context, entry));
}
