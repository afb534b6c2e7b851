import { nameOf } from '../../core/paths.ts';
import type { Listing } from '../../core/snapshot/working-tree.ts';
import { type Git, records } from './git.ts';
import { SUBMODULE_MODE } from './stored-snapshot.ts';

/** So many paths fit on a command line, also on Windows. */
const BATCH = 100;

/**
 * Tracked and untracked files that are there now. Unlike `git status`, this compares no content and runs no filter.
 * `ignored` has the files with a `wanted` name that git ignores, outside the folders that it ignores.
 */
export async function listWorkingFiles(git: Git, wanted: string[] = []): Promise<Listing & { ignored: string[] }> {
  const args = ['ls-files', '-z', '-t', '--stage', '--cached', '--others', '--deleted', '--exclude-standard'];
  const files = new Set<string>();
  const opaque = new Set<string>();
  const sparse = new Set<string>();
  const doubtful: string[] = [];
  // Asking git not to ignore these names spares a second walk of the whole tree.
  const exceptions = wanted.map((name) => `--exclude=!${name}`);
  for (const record of records(await git.output([...args, ...exceptions]))) {
    const tag = record[0];
    const listed = tag === '?' ? record.slice(2) : record.slice(record.indexOf('\t') + 1);
    const isNestedRepository = listed.endsWith('/');
    const path = isNestedRepository ? listed.slice(0, -1) : listed;
    if (isNestedRepository || (tag !== '?' && record.startsWith(SUBMODULE_MODE, 2))) opaque.add(path);
    if (tag === '?' && wanted.includes(nameOf(path))) doubtful.push(path);
    if (tag === 'S') sparse.add(path);
    if (tag === 'R' && !opaque.has(path)) files.delete(path);
    else files.add(path);
  }
  // With `--cached`, the answer changes when an ignored file is added by force, which ends a kept result.
  const listed = new Set<string>();
  for (let from = 0; from < doubtful.length; from += BATCH) {
    const asked = [
      'ls-files',
      '-z',
      '--cached',
      '--others',
      '--exclude-standard',
      '--',
      ...doubtful.slice(from, from + BATCH),
    ];
    for (const path of records(await git.output(asked))) listed.add(path);
  }
  const ignored = doubtful.filter((path) => !listed.has(path) && !opaque.has(path));
  for (const path of ignored) files.delete(path);
  // Git lists untracked files first, and no result may depend on what is staged.
  return { files: [...files].sort(), opaque, sparse, ignored };
}
