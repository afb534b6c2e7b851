// What hosts load, and the project's list of files lacks.

import type { CheckContext } from '../core/check.ts';
import { compareText, unique } from '../core/collections.ts';
import { memo } from '../core/memo.ts';
import { childOf, extensionOf, foldersUpFrom, isInside, nameOf, parentOf } from '../core/paths.ts';
import { searching } from '../core/recording.ts';
import { locate } from '../core/snapshot/locate.ts';
import { classify, isSearchedByHosts, MAY_BE_AGENT_FILE, mayMatterToHosts } from '../formats/hosts/agent-files.ts';
import { SETTINGS_FILES } from '../formats/hosts/settings-files.ts';

interface Unlisted {
  /** Agent files that git ignores, by the names under which hosts find them. */
  ignored: string[];
  /** Files and folders behind a link that leaves the project, in a submodule, or not checked out. */
  unreachable: string[];
}

export const unlistedOf = memo(({ snapshot, ignored: { instructions } }: CheckContext): Unlisted => {
  const [ignored, unreachable] = [new Set<string>(), new Set<string>()];
  const isAgentFile = (name: string): boolean => mayMatterToHosts(name) && classify(name) !== undefined;

  /** `above` holds the real folders on the way here, so that a loop of links ends. */
  function visit(home: string, inner: string, above: string[]): void {
    const name = childOf(home, inner);
    const isAgents = isAgentFile(name);
    const isSearched = isSearchedByHosts(inner) && nameOf(name) !== 'node_modules';
    if (!isAgents && !isSearched && !Object.hasOwn(SETTINGS_FILES, inner)) return;
    const found = locate(snapshot, name);
    if (found?.kind === 'unknown') {
      if (isAgents || !inner.includes('/') || extensionOf(name) === '' || !isSearched) unreachable.add(name);
    } else if (found?.kind === 'file') {
      const isListed = snapshot.paths.hasFile(name) || snapshot.paths.hasFile(found.path);
      if (isAgents && !isListed) ignored.add(name);
    } else if (found && isSearched && !above.some((folder) => isInside(folder, found.path))) {
      const names = snapshot.list(found.path).map(nameOf);
      // The rest of a skill's folder is its own.
      for (const child of names.includes('SKILL.md') ? ['SKILL.md'] : names)
        visit(home, `${inner}/${child}`, [...above, found.path]);
    }
  }

  const named = [...instructions, ...snapshot.paths.matching(MAY_BE_AGENT_FILE).filter(isAgentFile)];
  for (const name of named) {
    if (locate(snapshot, name)?.kind === 'unknown') unreachable.add(name);
    else if (!snapshot.paths.hasFile(name)) ignored.add(name);
  }
  const homes = named.flatMap((name) => (classify(name)?.kind === 'instructions' ? (classify(name)?.home ?? []) : []));
  // A new file among these names matters only if `MAY_BE_AGENT_FILE` matches it, which is noted above.
  for (const home of unique(['', ...homes]).filter((one) => snapshot.entry(one)?.kind === 'folder'))
    for (const path of searching(() => snapshot.list(home))) visit(home, nameOf(path), [home]);

  const isOutermost = (path: string): boolean => !foldersUpFrom(parentOf(path)).some((one) => unreachable.has(one));
  return {
    ignored: [...ignored].sort(compareText),
    unreachable: [...unreachable].filter(isOutermost).sort(compareText),
  };
});
