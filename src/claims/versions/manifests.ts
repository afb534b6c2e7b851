import type { CheckContext } from '../../core/check.ts';
import { addTo, groupBy } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { isForeign, templateAround } from '../../documents/provenance.ts';
import { Reader } from '../../documents/reader.ts';
import type { Declared, Manifest } from '../../formats/manifests/manifest.ts';
import { derivedKeysOf, ownKeysOf } from '../../formats/manifests/product-names.ts';
import { isManifest, manifestNames, projectOf, readManifest } from '../../formats/manifests/read.ts';
import type { World } from '../engine/world.ts';

/** A declaration, with its file and the folder that the file speaks for. */
export type Source = Declared & { path: string; project: string };

export interface Found {
  path: string;
  project: string;
  manifest: Manifest;
}

const manifestOf = memo((file: TextFile) => readManifest(file));

export function manifestIn(world: World, path: string): Promise<Manifest | undefined> {
  return world.read(path, manifestOf);
}

export function isOwnManifest(path: string): boolean {
  return isManifest(path) && !isForeign(path) && !templateAround(path);
}

/** All of today's manifests, those nearest to the top first. */
export const manifestsOf = memo(async (context: CheckContext): Promise<Found[]> => {
  const reader = new Reader(context);
  const depth = (path: string): number => projectOf(path).replace(/[^/]+/g, '').length + Number(projectOf(path) !== '');
  const paths = context.snapshot.paths
    .withName(manifestNames())
    .filter(isOwnManifest)
    .sort((a, b) => depth(a) - depth(b));
  const manifests = await Promise.all(paths.map((path) => reader.parse(path, manifestOf)));
  return paths.flatMap((path, at) =>
    manifests[at] ? { path, project: projectOf(path), manifest: manifests[at] } : [],
  );
});

export const manifestsByProject = memo(async (context: CheckContext) =>
  groupBy(await manifestsOf(context), ({ project }) => project),
);

/** Today's declarations, by each key that may mean them. */
export const sourcesByKey = memo(async (context: CheckContext) => {
  const [own, derived] = [new Map<string, Source[]>(), new Map<string, Source[]>()];
  for (const { path, project, manifest } of await manifestsOf(context))
    for (const declared of manifest.declared) {
      const source = { ...declared, path, project };
      for (const key of ownKeysOf(declared.name)) addTo(own, key, source);
      for (const key of derivedKeysOf(declared.name)) addTo(derived, key, source);
    }
  return { own, derived };
});
