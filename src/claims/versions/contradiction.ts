import { unique } from '../../core/collections.ts';
import { foldersUpFrom, isInside } from '../../core/paths.ts';
import type { Declared } from '../../formats/manifests/manifest.ts';
import { allows, compareVersions } from '../../formats/manifests/ranges.ts';
import type { Source } from './manifests.ts';
import type { Statement } from './statements.ts';

/** A stated minimum is wrong only if it lets in what the project refuses. A pin refuses nothing, except `packageManager`. */
export function agrees({ version, isMinimum }: Statement, { role, ranges, name }: Declared): boolean {
  if (!isMinimum) return ranges.some((range) => allows(range, version));
  // With `^12 || ^13`, a package lists the releases that it supports.
  if (role === 'minimum' || ranges.length > 1) return ranges.some(({ floor }) => compareVersions(version, floor) >= 0);
  return !/^(?:pnpm|yarn)$/.test(name) || ranges.some(({ floor }) => compareVersions(version, floor.slice(0, 1)) >= 0);
}

/** Of the declarations in reach, those that a statement has to agree with one of. */
export function judgesOf({ isMinimum, isListed, version }: Statement, near: Source[]): Source[] {
  const [minimums = [], pins = []] = ['minimum', 'pin'].map((wanted) => near.filter(({ role }) => role === wanted));
  if ((isMinimum || isListed) && minimums.length > 0) return minimums;
  // "Python 3.10" may name the minimum as well as the pin.
  const namesMinimum = minimums.some(({ ranges }) => ranges.some(({ floor }) => compareVersions(version, floor) === 0));
  return pins.length > 0 && !namesMinimum ? pins : near;
}

/** Those at or above a folder, and in a workspace those below it. The nearest come first. */
export function inReach(home: string, sources: Source[]): Source[] {
  const versioned = sources.filter(({ ranges }) => ranges.length > 0);
  const tools = versioned.filter(({ role }) => role === 'minimum' || role === 'pin');
  const packages = versioned.filter(({ role }) => role === 'dependency');
  // A package may bear a toolchain's name, and an image speaks only for what nothing else declares.
  const isToolchain = tools.length > 0 && (packages.length === 0 || tools.some(({ role }) => role === 'minimum'));
  const usable = isToolchain ? tools : packages.length > 0 ? [...tools, ...packages] : versioned;
  const levels = foldersUpFrom(home).map((folder) => usable.filter(({ project }) => project === folder));
  const above = levels.find((found) => found.length > 0) ?? [];
  return isToolchain && above.length > 0
    ? above
    : unique([...above, ...usable.filter(({ path }) => isInside(path, home))]);
}
