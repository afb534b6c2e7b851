// Whether the folders of a retirement fit together. These refusals have no override, since each would lose something.

import fs from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../../core/errors.ts';
import { foldersUpFrom, isInside, nameOf } from '../../../core/paths.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { walk } from '../../../core/snapshot/walk.ts';
import { NamedFolder } from '../../../engine/named-folder.ts';
import { below } from '../../../system/machine.ts';
import { inState, STATE } from '../format/layout.ts';
import type { Location } from '../retention/harness.ts';

/** Where a spec's versions lie: in the state, as a path from there, or in a folder outside it. */
export type RegistryPlace = { inner: string; outer?: undefined } | { inner?: undefined; outer: NamedFolder };

export function refuseUnfit(
  { root, files: { snapshot } }: Location,
  state: string,
  archive: NamedFolder,
  { outer }: RegistryPlace,
): void {
  const live = [join(root, state), ...(outer ? [outer.folder] : [])].find((folder) => archive.overlaps(folder));
  if (live !== undefined)
    throw refusal(
      `The archive ${archive.folder} overlaps ${live}`,
      'archive-overlaps',
      'Give --archive a folder of its own.',
    );
  if (archive.contents().list('').length > 0)
    throw refusal(`The archive ${archive.folder} is not empty`, 'archive-not-empty', 'Give --archive a new folder.');
  const odd = walk(snapshot, state).find((path) => {
    const kind = snapshot.entry(path)?.kind;
    return kind === 'opaque' || nameOf(path) === '.git' || (path === state && kind !== 'folder');
  });
  if (odd !== undefined)
    throw refusal(
      `${odd} is a link, a socket, a repository or unreadable, and cannot be archived`,
      'cannot-archive',
      'Move it away first.',
    );
}

/** A registry that is not where it was said to be has no pins, and a store inside the state would go with it. */
export function refuseStrayFolders(
  location: Location,
  archive: NamedFolder,
  { inner }: RegistryPlace,
  entry: string,
  options: { rootDir?: string; shared?: string },
): void {
  const { root, folder, files } = location;
  const registry = inState(folder, inner ?? '').replace(/\/$/, '');
  const link = foldersUpFrom(`${registry}/${entry}`).find((path) => files.snapshot.entry(path)?.kind === 'link');
  if (inner !== undefined && link !== undefined)
    throw refusal(
      `${link} is a link, so its versions would be neither archived nor tombstoned`,
      'cannot-archive',
      'Name the registry that it leads to with --root-dir.',
    );
  if (inner !== undefined && options.rootDir !== undefined && !files.snapshot.entry(registry))
    throw refusal(`There is no registry at ${registry}`, 'no-such-path', 'Check the value of --root-dir.');
  const shared = options.shared === undefined ? undefined : new NamedFolder(root, options.shared);
  const clash = [join(root, folder, STATE), archive.folder].find(
    (one) => shared && below(one, shared.folder) !== undefined,
  );
  if (clash !== undefined)
    throw refusal(`The shared store would lie in ${clash}`, 'archive-overlaps', 'Give --shared a folder of its own.');
}

/** The links in the state that lead to something outside it. */
export function linksOutOf({ root, files: { snapshot } }: Location, state: string): string[] {
  return walk(snapshot, state).filter((path) => {
    if (snapshot.entry(path)?.kind !== 'link' || !fs.existsSync(join(root, path))) return false;
    const found = locate(snapshot, path);
    return !found || found.kind === 'unknown' || !isInside(found.path, state);
  });
}

function refusal(what: string, code: string, hint: string): Refusal {
  return new Refusal(`${what}. No files were modified.`, { code, hint });
}
