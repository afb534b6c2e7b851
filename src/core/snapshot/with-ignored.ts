import { unique } from '../collections.ts';
import type { Snapshot } from './snapshot.ts';

/** An earlier state with the files that git ignores today. No commit has them, so they would seem to have come since. */
export function withIgnored(earlier: Snapshot, today: Snapshot): Snapshot {
  const holderOf = (path: string): Snapshot => (earlier.entry(path) || today.paths.has(path) ? earlier : today);
  const ignoredIn = (folder: string): string[] =>
    today.entry(folder)?.kind === 'folder' ? today.list(folder).filter((path) => !today.paths.has(path)) : [];
  return {
    paths: earlier.paths,
    entry: (path) => holderOf(path).entry(path),
    list: (folder) => unique([...earlier.list(folder), ...ignoredIn(folder)]),
    read: (path, maxBytes) => holderOf(path).read(path, maxBytes),
    originOf: holderOf,
    modeOf: (path) => holderOf(path).modeOf(path),
  };
}
