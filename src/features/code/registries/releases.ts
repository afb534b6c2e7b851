import type { Releases } from '../../../core/network.ts';
import { entriesOf, listOf, valueAt } from '../../../formats/data.ts';

function timeOf(value: unknown): number | undefined {
  return (typeof value === 'string' && Date.parse(value)) || undefined;
}

function withLatest(candidates: unknown[], times: Releases['times']): Releases | undefined {
  const latest = candidates.find((one) => typeof one === 'string');
  return latest === undefined ? undefined : { latest, times };
}

export function npmReleases(pages: unknown[]): Releases | undefined {
  const published = new Map(pages.flatMap((page) => entriesOf(valueAt(page, 'time'))));
  const versions = pages.flatMap((page) => entriesOf(valueAt(page, 'versions')).map(([version]) => version));
  const known = versions.length > 0 ? versions : [...published.keys()].filter((key) => /^\d/.test(key));
  return withLatest(
    pages.map((page) => valueAt(page, 'dist-tags', 'latest')),
    new Map(known.map((version) => [version, timeOf(published.get(version))])),
  );
}

export function pypiReleases(pages: unknown[]): Releases | undefined {
  const releases = pages.flatMap((page) => entriesOf(valueAt(page, 'releases')));
  const uploaded = (file: unknown): number | undefined =>
    timeOf(valueAt(file, 'upload_time_iso_8601') ?? `${valueAt(file, 'upload_time')}Z`);
  return withLatest(
    pages.map((page) => valueAt(page, 'info', 'version')),
    new Map(releases.map(([version, files]) => [version, uploaded(listOf(files)[0])])),
  );
}
