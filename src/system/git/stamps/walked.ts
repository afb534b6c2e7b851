// What git reads in a working tree to find the files that are new or deleted.

import fs from 'node:fs';
import { childOf, nameOf, parentOf } from '../../../core/paths.ts';
import { unrecorded } from '../../../core/recording.ts';
import { Git, records } from '../git.ts';

/** To read so much of the list of files costs about as much as to read one folder. */
const BYTES_LIKE_A_FOLDER = 800;
const EXCEPTION = '--exclude=!';
const SUBMODULE = /^[^?] 160000 /;

/**
 * Each folder that git enters, also an empty one, and each `.gitignore` there. `listing` is the output of
 * `listWorkingFiles` for `args`. Undefined for too large a tree, and for one with another repository in it.
 */
export async function walkedPaths(
  root: string,
  args: string[],
  listing: Buffer,
  env: NodeJS.ProcessEnv,
  mostFolders: number,
): Promise<string[] | undefined> {
  if (listing.length > mostFolders * BYTES_LIKE_A_FOLDER) return undefined;
  const { folders, submodules } = foldersIn(listing);
  const exceptions = args.flatMap((arg) => (arg.startsWith(EXCEPTION) ? arg.slice(EXCEPTION.length) : []));
  const paths: string[] = [];
  for (let unread = [...folders]; unread.length > 0; ) {
    if (folders.size > mostFolders) return undefined;
    const unknown: string[] = [];
    for (const folder of unread) {
      const path = folder ? `${root}/${folder}` : root;
      paths.push(path);
      for (const found of unrecorded(() => fs.readdirSync(path, { withFileTypes: true }))) {
        if (found.name.toLowerCase() === '.gitignore') paths.push(`${path}/${found.name}`);
        if (found.name === '.git' && folder) return undefined;
        if (found.name !== '.git' && found.isDirectory()) unknown.push(childOf(folder, found.name));
      }
    }
    const unlisted = unknown.filter((folder) => !folders.has(folder) && !submodules.has(folder));
    // Git is told not to ignore these names, and that would go for a folder too.
    if (unknown.some((folder) => exceptions.includes(nameOf(folder)))) return undefined;
    unread = await notIgnored(new Git(root, env).unrecorded(), unlisted);
    for (const folder of unread) folders.add(folder);
  }
  return paths;
}

function foldersIn(listing: Buffer): { folders: Set<string>; submodules: Set<string> } {
  const [folders, submodules] = [new Set(['']), new Set<string>()];
  for (const record of records(listing)) {
    const path = record.slice(record[0] === '?' ? 2 : record.indexOf('\t') + 1);
    if (SUBMODULE.test(record)) submodules.add(path);
    for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }
  return { folders, submodules };
}

async function notIgnored(git: Git, folders: string[]): Promise<string[]> {
  if (folders.length === 0) return [];
  const args = ['--no-literal-pathspecs', 'check-ignore', '-z', '--stdin', '--no-index'];
  const { stdout } = await git.run(args, { input: folders.map((folder) => `./${folder}\0`).join('') });
  const ignored = new Set(records(stdout));
  return folders.filter((folder) => !ignored.has(`./${folder}`));
}
