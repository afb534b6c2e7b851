import type { Releases } from '../../../core/network.ts';

function at(value: unknown, key: string): unknown {
  return value instanceof Object && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
}

function entries(value: unknown): [string, unknown][] {
  return value instanceof Object ? Object.entries(value) : [];
}

function timeOf(value: unknown): number | undefined {
  return (typeof value === 'string' && Date.parse(value)) || undefined;
}

function withLatest(candidates: unknown[], times: Releases['times']): Releases | undefined {
  const latest = candidates.find((one) => typeof one === 'string');
  return latest === undefined ? undefined : { latest, times };
}

export function npmReleases(pages: unknown[]): Releases | undefined {
  const published = new Map(pages.flatMap((page) => entries(at(page, 'time'))));
  const versions = pages.flatMap((page) => entries(at(page, 'versions')).map(([version]) => version));
  const known = versions.length > 0 ? versions : [...published.keys()].filter((key) => /^\d/.test(key));
  return withLatest(
    pages.map((page) => at(at(page, 'dist-tags'), 'latest')),
    new Map(known.map((version) => [version, timeOf(published.get(version))])),
  );
}

export function pypiReleases(pages: unknown[]): Releases | undefined {
  const releases = pages.flatMap((page) => entries(at(page, 'releases')));
  const uploaded = (files: unknown): number | undefined =>
    timeOf(at(at(files, '0'), 'upload_time_iso_8601') ?? `${at(at(files, '0'), 'upload_time')}Z`);
  return withLatest(
    pages.map((page) => at(at(page, 'info'), 'version')),
    new Map(releases.map(([version, files]) => [version, uploaded(files)])),
  );
}
