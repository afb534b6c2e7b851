import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { childOf } from '../../../core/paths.ts';
import { unlistedTree } from '../../../core/snapshot/working-tree.ts';
import { harnessesUnder } from '../format/layout.ts';
import type { Location } from '../retention/harness.ts';

/** A note names each harness that the search does not reach, since it lies behind a link or too deep. */
export function findHarnesses({ root, folder, files }: Location): { harnesses: string[]; notes: string[] } {
  const { harnesses, links, unsearched } = harnessesUnder(files.snapshot, folder);
  const known = new Set(harnesses.map((harness) => join(root, harness)));
  const missedIn = (place: string): string[] => {
    const real = realFolderAt(join(root, place));
    const behind = real === undefined ? [] : harnessesUnder(unlistedTree(real), '', Infinity).harnesses;
    const missed = behind.filter((it) => !known.has(join(real ?? '', it)));
    for (const it of missed) known.add(join(real ?? '', it));
    return missed.map((it) => (it ? childOf(place, it) : place));
  };
  const deep = unsearched.flatMap(missedIn);
  const remedy = (place: string): string => `Sync it with --root ${place} and --shared.`;
  const notes = [
    ...links.flatMap((link) =>
      missedIn(link).map(
        (it) =>
          `${link} is a link to ${it === link ? 'a harness' : `a folder with the harness ${it}`}, and links are not followed. ${remedy(it)}`,
      ),
    ),
    ...deep.map((it) => `The harness ${it} lies deeper than the search goes. ${remedy(it)}`),
  ];
  return { harnesses, notes };
}

function realFolderAt(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}
