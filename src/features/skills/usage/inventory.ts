// Finds the skills that are installed, and those that were archived.

import type { CheckContext } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import { childOf, HOME, isInside, nameOf, parentOf } from '../../../core/paths.ts';
import { listFolder, locate } from '../../../core/snapshot/locate.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import type { Personal } from '../../../core/usage.ts';
import { isForeign, isShelved, templateAround } from '../../../documents/provenance.ts';
import { HOSTS, SKILL_ROOTS } from '../../../formats/hosts/hosts.ts';
import type { Alias, Layer } from './facts.ts';

const ARCHIVE = '-archive';
/** A second skill of one name gets a number in the archive. */
const NUMBER = /~\d+$/;
/** Folders that belong to a host. */
const RESERVED = /^(?:\..*|synced|node_modules)$/;

export interface Installed {
  name: string;
  layer: Layer;
  aliases: Alias[];
  real: string;
  /** Its folder in the snapshot, unless it lies outside. */
  folder: string | undefined;
}

export interface ArchivedSkill {
  name: string;
  layer: Layer;
  /** Its folder and its links, each with the place that it came from. */
  parts: { path: string; origin: string }[];
}

interface Root {
  path: string;
  /** Behind its links. */
  real: string;
  /** The folder of the project that it serves. */
  home: string;
  host: Alias['host'];
}

function rootsIn({ snapshot }: CheckContext): Root[] {
  const isOwn = (path: string): boolean => !isForeign(`${path}/`) && !templateAround(`${path}/`) && !isShelved(path);
  return SKILL_ROOTS.flatMap((spelling) => {
    const host = (['claude', 'codex'] as const).find((id) => HOSTS[id].skillRoots.includes(spelling));
    const nested = [spelling, spelling + ARCHIVE].flatMap((tail) =>
      host ? snapshot.paths.endingWith(tail).map((path) => path.slice(0, -tail.length - 1)) : [],
    );
    const homes = unique(['', ...nested.filter((home) => !/(?:^|\/)\./.test(home) && isOwn(home))]);
    return homes.map((home): Root => {
      const path = childOf(home, spelling);
      const found = locate(snapshot, path);
      return { path, real: found?.kind === 'folder' ? found.path : path, home, host };
    });
  });
}

/** The skills below a folder, as paths from it. A link that we cannot see through may be one. */
function skillsBelow(snapshot: Snapshot, top: string, isFlat: boolean, isSkill: (path: string) => boolean): string[] {
  /** `above` holds the real folders on the way here, so that a loop of links ends. */
  const visit = (inner: string, above: string[]): string[] => {
    const folder = locate(snapshot, childOf(top, inner).replace(/\/$/, ''))?.path;
    if (folder === undefined || above.some((one) => isInside(one, folder))) return [];
    return listFolder(snapshot, folder)
      .map((path) => childOf(inner, nameOf(path)))
      .filter((path) => !RESERVED.test(nameOf(path)))
      .flatMap((path) => (isSkill(`${top}/${path}`) ? path : isFlat ? [] : visit(path, [...above, folder])));
  };
  return visit('', []);
}

/** A skill that is linked for several hosts is one skill. */
export function installedSkills(context: CheckContext, personal: Personal): Installed[] {
  const { snapshot } = context;
  const isSkill = (path: string): boolean => {
    const found = locate(snapshot, `${path}/SKILL.md`);
    return (
      found?.kind === 'file' ||
      (found?.kind === 'unknown' && personal.realPathOf(personal.absolute(`${path}/SKILL.md`)) !== undefined)
    );
  };
  const aliases = rootsIn(context).flatMap((root) =>
    skillsBelow(snapshot, root.path, root.host === 'claude', isSkill).map((inner): Alias => {
      const path = `${root.path}/${inner}`;
      const place = childOf(locate(snapshot, parentOf(path))?.path ?? parentOf(path), nameOf(path));
      const isNested = root.home !== '' && locate(snapshot, `.claude/skills/${inner}`) !== undefined;
      const listedAs = isNested ? `${root.home}:${inner}` : inner;
      return {
        path,
        absolute: personal.absolute(path),
        host: root.host,
        listedAs,
        place,
        shelf: `${root.real}${ARCHIVE}/${inner}`,
        isLink: snapshot.entry(place)?.kind === 'link',
      };
    }),
  );
  return [...groupBy(aliases, ({ absolute }) => personal.realPathOf(absolute) ?? absolute)].map(([real, all]) => {
    const path = all[0]?.path ?? '';
    const found = locate(snapshot, path);
    return {
      name: nameOf(path),
      layer: layerOf(all.map((alias) => alias.path)),
      aliases: all,
      real,
      folder: found?.kind === 'folder' ? found.path : undefined,
    };
  });
}

/** Ours, and those that AutoHarness has put in `.archive`. */
export function archivedSkills(context: CheckContext): ArchivedSkill[] {
  const { snapshot } = context;
  // A link in the archive leads nowhere until its skill is back.
  const isSkill = (path: string): boolean =>
    snapshot.entry(path)?.kind === 'link' || locate(snapshot, `${path}/SKILL.md`) !== undefined;
  const parts = unique(rootsIn(context).map(({ real }) => real)).flatMap((root) =>
    [root + ARCHIVE, `${root}/.archive`].flatMap((shelf) =>
      skillsBelow(snapshot, shelf, false, isSkill).map((inner) => ({
        path: `${shelf}/${inner}`,
        origin: `${root}/${inner.replace(NUMBER, '')}`,
      })),
    ),
  );
  const isLink = ({ path }: { path: string }): boolean => snapshot.entry(path)?.kind === 'link';
  return [...groupBy(parts, ({ path }) => nameOf(path))].flatMap(([name, same]) => {
    const folders = same.filter((part) => !isLink(part));
    const groups =
      folders.length > 1 ? folders.map((part, at) => (at === 0 ? [part, ...same.filter(isLink)] : [part])) : [same];
    return groups.map((group) => ({ name, layer: layerOf(group.map(({ path }) => path)), parts: group }));
  });
}

/** A place in the archive that is free, with one number for a skill and all its links. */
export function freeArchivePaths(snapshot: Snapshot, aliases: Alias[], taken: Set<string>): string[] {
  for (let number = 1; ; number++) {
    const archivePaths = aliases.map(({ shelf }) => (number === 1 ? shelf : `${shelf}~${number}`));
    if (!archivePaths.some((shelf) => snapshot.entry(shelf) || taken.has(shelf))) return archivePaths;
  }
}

function layerOf(paths: string[]): Layer {
  return paths.some((path) => isInside(path, HOME)) ? 'global' : 'project';
}
