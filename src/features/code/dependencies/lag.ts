import satisfies from 'semver/functions/satisfies.js';
import { unique } from '../../../core/collections.ts';
import type { Releases } from '../../../core/network.ts';
import { DAY_MS } from '../../../core/time.ts';
import { allows, compareVersions, parseRanges, parseVersion, type Version } from '../../../formats/manifests/ranges.ts';
import type { Dependency } from './direct.ts';

export interface Lag {
  current: string;
  latest: string;
  majorsBehind: number;
  /** The time between the two releases, in years. Undefined where the registry gives no dates. */
  libyears: number | undefined;
}

const YEAR = 365.25 * DAY_MS;
/** A first number above this is a year. */
const MOST_MAJOR = 1900;

const numbersOf = (version: string): Version => [...parseVersion(version), 0, 0].slice(0, 3);
const byAge = (a: string, b: string): number => compareVersions(numbersOf(a), numbersOf(b));

/** Of what is locked, or else of the newest release that an install would take. Undefined when no release fits. */
export function lagOf({ ecosystem, range, locked }: Dependency, { latest, times }: Releases): Lag | undefined {
  const ranges = parseRanges(/^</.test(range) && !range.includes('>') ? `>=0,${range}` : range, '=');
  const fits = (version: string): boolean =>
    ecosystem === 'npm'
      ? satisfies(version, range)
      : ranges.length === 0 || ranges.some((one) => allows(one, numbersOf(version)));
  const finals = [...times.keys()].filter(
    (version) => /^\d+(?:\.\d+)*(?:\.post\d+)?$/.test(version) && byAge(version, latest) <= 0,
  );
  const pinned = /^=*\s*(\d+\.\d+[\w.-]*)$/.exec(range)?.[1];
  const current = [locked, finals].map((versions) => versions.filter(fits).sort(byAge).at(-1)).find(Boolean) ?? pinned;
  if (current === undefined) return undefined;

  const [major = 0, newest = 0] = [current, latest].map((version) => numbersOf(version)[0]);
  // Some packages skip numbers, as React went from 0.14 to 15.
  const later = unique([...finals, latest].map((version) => numbersOf(version)[0] ?? 0)).filter((one) => one > major);
  const majorsBehind = newest > MOST_MAJOR ? 0 : major === 0 ? later.length : Math.max(newest - major, 0);
  const [from, to] = [times.get(current), times.get(latest)];
  const libyears =
    byAge(current, latest) >= 0 ? 0 : from && to && Math.round((Math.max(to - from, 0) / YEAR) * 100) / 100;
  return { current, latest, majorsBehind, libyears };
}
