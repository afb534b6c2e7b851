// Skills that a project makes for other projects, of which it may keep a copy in the folder of each host.

import { groupBy } from '../core/collections.ts';
import { memo } from '../core/memo.ts';
import { childOf, foldersUpFrom, nameOf, parentOf } from '../core/paths.ts';
import type { PathIndex } from '../core/snapshot/path-index.ts';
import { PLUGIN_MANIFEST } from '../formats/hosts/settings-files.ts';

/** A team copies its own skills for the few hosts that it uses, and may publish those too. They still speak of its project. */
const FEWEST_HOSTS = { alone: 7, withPlugin: 3 };

const foldersOf = memo((paths: PathIndex): Set<string> => {
  const skills = paths.named('SKILL.md').map(parentOf);
  const homeOf = (skill: string): string => parentOf(parentOf(skill));
  const isInPlugin = (skill: string): boolean =>
    nameOf(parentOf(skill)) === 'skills' && paths.hasFile(childOf(homeOf(skill), PLUGIN_MANIFEST));
  const isForHost = (skill: string): boolean => /^\.[^/]+$/.test(homeOf(skill));
  return new Set(
    [...groupBy(skills, nameOf).values()]
      .filter(
        (copies) => copies.filter(isForHost).length >= FEWEST_HOSTS[copies.some(isInPlugin) ? 'withPlugin' : 'alone'],
      )
      .flat(),
  );
});

/** The file is part of a skill that is built for a great many hosts, or for several and for a plugin. */
export function isHandedOut(paths: PathIndex, file: string): boolean {
  const folders = foldersOf(paths);
  return folders.size > 0 && foldersUpFrom(parentOf(file)).some((folder) => folders.has(folder));
}
