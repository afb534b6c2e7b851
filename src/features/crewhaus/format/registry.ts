// The spec registry: the versions of each spec, and the pins that deployments rest on.

import type { Files } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import { childOf, nameOf, stemOf } from '../../../core/paths.ts';
import { listFolder, locate } from '../../../core/snapshot/locate.ts';
import { entriesOf, isRecord, strictJson, stringsOf, valueAt } from '../../../formats/data.ts';
import { textIfAny } from './layout.ts';

export const SPEC_MANIFEST = 'manifest.json';
export const TOMBSTONE = Buffer.from(JSON.stringify({ versions: [], pins: {} }, null, 2));

export interface Pin {
  spec: string;
  env: string;
  version: string;
  tenant?: string;
  /** The registry has no such version. */
  isDangling: boolean;
}

export interface Registry {
  pins: Pin[];
  /** By the registry's name of each spec that was read. */
  versions: Map<string, string[]>;
}

export function registryName(specName: string): string {
  return specName.replace(/[^A-Za-z0-9_.-]+/g, '-').replace(/^\.+/, '') || 'spec';
}

/** Of one spec, or of all. Throws unless every file that could hold a pin is understood. */
export async function readRegistry(files: Files, folder: string, only?: string): Promise<Registry> {
  const { snapshot } = files;
  const within = (path: string): string[] => {
    if (locate(snapshot, path)?.kind !== 'unknown')
      return listFolder(snapshot, path).filter((it) => !nameOf(it).startsWith('.'));
    throw new UserError(`${path} cannot be listed, so its pins are unknown.`, {
      code: 'unreadable-file',
      hint: 'Put the folder itself there.',
    });
  };
  const isWanted = (spec: string): boolean => only === undefined || spec.toLowerCase() === only.toLowerCase();
  const registry: Registry = { pins: [], versions: new Map() };
  const add = (path: string, pins: unknown, spec: string, tenant?: string): void => {
    if (!isRecord(pins)) throw damaged(path);
    for (const [env, version] of entriesOf(pins)) {
      if (typeof version !== 'string') throw damaged(path);
      registry.pins.push({ spec, env, version, tenant, isDangling: !registry.versions.get(spec)?.includes(version) });
    }
  };
  for (const path of within(folder).filter((it) => !nameOf(it).startsWith('_') && isWanted(nameOf(it)))) {
    const file =
      locate(snapshot, path)?.kind === 'file' ? undefined : await textIfAny(files, `${path}/${SPEC_MANIFEST}`);
    const manifest = file ? await strictJson(file) : { versions: [], pins: {} };
    if (!Array.isArray(valueAt(manifest, 'versions'))) throw damaged(`${path}/${SPEC_MANIFEST}`);
    const stored = listFolder(snapshot, path).filter((it) => it.endsWith('.yaml'));
    registry.versions.set(nameOf(path), unique([...stringsOf(valueAt(manifest, 'versions')), ...stored.map(stemOf)]));
    add(`${path}/${SPEC_MANIFEST}`, valueAt(manifest, 'pins'), nameOf(path));
  }
  for (const tenant of within(childOf(folder, '_tenants'))) {
    for (const path of within(tenant).filter((it) => it.endsWith('.json') && isWanted(stemOf(it)))) {
      const file = await textIfAny(files, path);
      add(path, file && (await strictJson(file)), stemOf(path), nameOf(tenant));
    }
  }
  return registry;
}

function damaged(path: string): UserError {
  return new UserError(`${path}:1 does not have the registry's shape, so its pins are unknown.`, {
    code: 'malformed-file',
    hint: 'Mend it, or restore it from a backup.',
  });
}
