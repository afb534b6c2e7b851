import { realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { childOf, HOME, isInside, nameOf, parentOf, relativePath } from '../paths.ts';
import { type Place, type Plan, PROJECT, placesOf, type Roots } from '../plan/plan.ts';
import { askingKind, notePath } from '../recording.ts';
import type { Entry, Snapshot } from './snapshot.ts';
import { unlistedTree } from './working-tree.ts';

// The user's folders are roots named `~`, `~/.claude` and so on. A snapshot shows each under its name.

/** The innermost of the user's roots that holds a path of the snapshot. */
function rootOf(roots: Roots, path: string): Place | undefined {
  if (!isInside(path, HOME)) return undefined;
  const [root] = Object.keys(roots)
    .filter((name) => isInside(path, name))
    .sort((a, b) => b.length - a.length);
  return root === undefined ? undefined : { root, path: path.slice(root.length + 1) };
}

/** The project, with the user's folders beside its files. Its `paths` stay the project's own. */
export function withHome(project: Snapshot, roots: Roots): Snapshot {
  const trees = new Map(Object.entries(roots).map(([name, folder]) => [name, unlistedTree(folder)]));
  /** Only a path in one of the user's folders has a `root`, which is that folder on disk. */
  const route = (path: string): [tree: Snapshot, inner: string, root?: string | undefined] => {
    const place = rootOf(roots, path);
    const tree = place && trees.get(place.root);
    return place && tree ? [tree, place.path, roots[place.root]] : [project, path];
  };

  /** Dotfile managers link by absolute path. */
  function linkInHome(path: string, target: string): Entry {
    const within = (folder: string): string => relative(folder, realOrSame(target)).split(sep).join('/');
    const holder = Object.entries(roots).findLast(
      ([, folder]) => !within(folder).startsWith('..') && !isAbsolute(within(folder)),
    );
    return holder
      ? { kind: 'link', target: relativePath(parentOf(path), childOf(holder[0], within(holder[1]))) }
      : { kind: 'opaque' };
  }

  return {
    paths: project.paths,
    // Only the project's own files are searched, or compared with a commit.
    peek: project.peek,
    idOf: project.idOf,
    versionOf: project.versionOf,
    entry(path) {
      if (path === HOME) return { kind: 'folder' };
      const [tree, inner, folder] = route(path);
      const entry = folder ? askingKind(join(folder, inner), () => tree.entry(inner)) : tree.entry(inner);
      if (entry?.kind !== 'link') return entry;
      // No link of a repository may lead a fix into the user's files.
      if (tree === project) return entry.target.split('/').includes(HOME) ? { kind: 'opaque' } : entry;
      return linkInHome(
        path,
        isAbsolute(entry.target) ? entry.target : [folder, parentOf(inner), entry.target].join('/'),
      );
    },
    list(folder) {
      const [tree, inner, root] = route(folder);
      // `entry` may have listed it already, unrecorded.
      if (root) notePath(join(root, inner), true);
      return tree.list(inner).map((path) => childOf(folder, nameOf(path)));
    },
    read(path, maxBytes) {
      const [tree, inner] = route(path);
      return tree.read(inner, maxBytes);
    },
    stream(path) {
      const [tree, inner] = route(path);
      return tree.stream?.(inner);
    },
    timeOf(path) {
      const [tree, inner] = route(path);
      return tree.timeOf?.(inner);
    },
    modeOf(path) {
      const [tree, inner] = route(path);
      return tree.modeOf(inner);
    },
  };
}

function realOrSame(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

export function inRoots<Item extends Place>(roots: Roots, item: Item): Item {
  const place = item.root === PROJECT ? rootOf(roots, item.path) : undefined;
  return place ? { ...item, ...place } : item;
}

/** Only such a plan needs the user's folders, and their locks. */
export function reachesHome({ operations, inputs }: Plan): boolean {
  const isAtHome = ({ root }: Place): boolean => root !== PROJECT && isInside(root, HOME);
  return operations.some((operation) => placesOf(operation).some(isAtHome)) || inputs.some(isAtHome);
}

/** A plan that was made on `withHome`, as the applier needs it. */
export function planInRoots(roots: Roots, { operations, inputs, locks }: Plan): Plan {
  return {
    operations: operations.map((operation) =>
      inRoots(roots, 'to' in operation ? { ...operation, to: inRoots(roots, operation.to) } : operation),
    ),
    inputs: inputs.map((input) => inRoots(roots, input)),
    locks: locks.map((lock) => inRoots(roots, lock)),
  };
}
