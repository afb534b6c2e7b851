import { unique } from '../../core/collections.ts';
import { foldersUpFrom, isInside, parentOf } from '../../core/paths.ts';
import type { Declared } from '../../formats/manifests/declared-versions.ts';
import { allows, compareVersions } from '../../formats/manifests/ranges.ts';
import type { Statement } from './statements.ts';

export type Source = Declared & { path: string };

const TOOLCHAINS = new Set('node npm pnpm yarn bun python go rust ruby'.split(' '));

/** A stated minimum is wrong only if it lets in what the project refuses. A pin refuses nothing, except `packageManager`. */
export function agrees({ version, isMinimum }: Statement, { role, ranges, name }: Declared): boolean {
  if (!isMinimum) return ranges.some((range) => allows(range, version));
  if (role === 'minimum') return ranges.some(({ floor }) => compareVersions(version, floor) >= 0);
  return !/^(?:pnpm|yarn)$/.test(name) || ranges.some(({ floor }) => compareVersions(version, floor.slice(0, 1)) >= 0);
}

/** The declarations that a statement has to agree with one of, the nearest first. */
export function judgesOf(statement: Statement, sources: Source[]): Source[] {
  const near = inReach(statement, sources);
  const [minimums = [], pins = []] = ['minimum', 'pin'].map((wanted) => near.filter(({ role }) => role === wanted));
  if (statement.isMinimum && minimums.length > 0) return minimums;
  // "Python 3.10" may name the minimum as well as the pin.
  const namesMinimum = minimums.some(({ ranges }) =>
    ranges.some(({ floor }) => compareVersions(statement.version, floor) === 0),
  );
  return pins.length > 0 && !namesMinimum ? pins : near;
}

/** Those at or above the document's folder, and in a workspace those below it. */
function inReach({ document, name }: Statement, sources: Source[]): Source[] {
  const [home = ''] = document.homes;
  const usable = sources.filter(({ role }) => (role === 'dependency') !== TOOLCHAINS.has(name) || role === 'pin');
  const levels = foldersUpFrom(home).map((folder) => usable.filter(({ path }) => parentOf(path) === folder));
  const above = levels.find((found) => found.length > 0) ?? [];
  return TOOLCHAINS.has(name) && above.length > 0
    ? above
    : unique([...above, ...usable.filter(({ path }) => isInside(path, home))]);
}
