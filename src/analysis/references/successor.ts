import { addTo, groupBy, sole } from '../../core/collections.ts';
import type { Change, Past } from '../../core/history.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { childOf, extensionOf, isInside, nameOf, parentOf, stemOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { isSettings } from '../../formats/source/definitions.ts';
import { isMarkdown } from '../documents/document.ts';
import { isForeign } from '../documents/provenance.ts';
import { clearBest, closestTo, essenceOf, isCommonName, isTest, wordOverlap } from './names.ts';

/** Where something went. The path exists now. */
export interface Successor {
  path: string;
  /** History shows a move, a split into a folder, or a port to another extension. A `guess` rests on a name. */
  how: 'moved' | 'split' | 'ported' | 'guess';
  /** The changes that took it there, oldest first. */
  steps: Change[];
  /** There is one answer, and git's record of it leaves no doubt. */
  verified: boolean;
}

const MOST_STEPS = 20;
const MOST_FOLDER_CHANGES = 3;
const SURE_SIMILARITY = 90;
const RETIRED =
  /(?:^|\/)[._]*(?:archived?|archives|legacy|deprecated|retired|old|attic|backups?|trash|obsolete|versioned[-_]docs)(?:\/|$)/i;

export const successorsIn = memo((past: Past) => memo((snapshot: Snapshot) => new Successors(snapshot.paths, past)));

class Successors {
  private readonly paths: PathIndex;
  private readonly past: Past;

  constructor(paths: PathIndex, past: Past) {
    this.paths = paths;
    this.past = past;
  }

  readonly ofFile = memoByName((path) => this.follow(path, false, 0));
  readonly ofFolder = memoByName((path) => this.follow(path, true, 0));

  private async follow(path: string, isFolder: boolean, depth: number): Promise<Successor | undefined> {
    const removals = await this.past.removalsOf(isFolder ? this.past.gone.filesUnder(path) : [path]);
    const byChange = new Map<Change, string[]>();
    for (const [file, change] of removals) addTo(byChange, change, file);
    // A folder's last files are often leftovers, and the move came a little earlier.
    const recent = [...byChange].sort(([a], [b]) => a.age - b.age).slice(0, MOST_FOLDER_CHANGES);
    const most = Math.max(...recent.map(([, files]) => files.length));
    const changes = recent.filter(([, files]) => files.length * 4 >= most).map(([one]) => one);
    const last = recent[0]?.[0];
    if (!last || depth > MOST_STEPS) return undefined;

    const moves = await Promise.all(
      changes.map((one) => (isFolder ? this.folderMove(path, byChange.get(one) ?? [], one) : this.fileMove(path, one))),
    );
    const at = Math.max(moves.findIndex(Boolean), 0);
    const change = changes[at] ?? last;
    const step = moves[at] ?? this.byName(path, isFolder, last);
    if (!step) return undefined;
    const verified =
      step.verified &&
      change === last &&
      isTest(path) === isTest(step.path) &&
      (RETIRED.test(path) || !RETIRED.test(step.path));
    if (this.paths.has(step.path)) return { ...step, verified, steps: [change] };
    const rest = await this.follow(step.path, !this.past.gone.hasFile(step.path), depth + 1);
    if (!rest) return depth === 0 ? this.lastResort(path, isFolder, last) : undefined;
    const how = step.how === 'guess' || rest.how === 'moved' ? step.how : rest.how;
    return { path: rest.path, how, verified: verified && rest.verified, steps: [change, ...rest.steps] };
  }

  private async fileMove(path: string, change: Change): Promise<Omit<Successor, 'steps'> | undefined> {
    const renames = await change.renames();
    const rename = renames.get(path);
    const folder = childOf(parentOf(path), stemOf(path));
    const parts = change.added().filter((added) => added.startsWith(`${folder}/`));
    if (parts.length > (rename ? 1 : 0) && (rename?.similarity ?? 0) < SURE_SIMILARITY) {
      const entry = parts.find((part) => parentOf(part) === folder && /^(?:mod\.rs|SKILL\.md)$/.test(nameOf(part)));
      return { path: entry ?? folder, how: 'split', verified: false };
    }
    if (!rename) return undefined;

    const { to, similarity } = rename;
    const name = nameOf(path);
    // Among identical files, git may pair any with any.
    const rivals = change.added().filter((added) => added !== to && nameOf(added) === name);
    const taken = new Set([...renames.values()].map((other) => other.to));
    const keepsFolderName = nameOf(parentOf(to)) === nameOf(parentOf(path));
    const isOnlyHeir =
      rivals.every((rival) => taken.has(rival)) &&
      (rivals.length === 0 || keepsFolderName || similarity >= SURE_SIMILARITY);
    const verified =
      nameOf(to) === name
        ? isOnlyHeir
        : similarity >= SURE_SIMILARITY &&
          (parentOf(to) === parentOf(path) || (similarity === 100 && this.paths.children(folder).length < 2)) &&
          rivals.length === 0;
    return { path: to, how: 'moved', verified };
  }

  /** The files vote: each rename that keeps a file's place inside the folder names a new folder. */
  private async folderMove(
    folder: string,
    files: string[],
    change: Change,
  ): Promise<Omit<Successor, 'steps'> | undefined> {
    const renames = await change.renames();
    const votes = files.flatMap((file) => {
      const to = renames.get(file)?.to;
      const depth = file.slice(folder.length + 1).split('/').length;
      const keepsPlace = to !== undefined && `/${parentOf(to)}`.endsWith(parentOf(file).slice(folder.length));
      return to === undefined ? [] : [keepsPlace ? to.split('/').slice(0, -depth).join('/') : parentOf(to)];
    });
    const [path, won = []] = [...groupBy(votes, (vote) => vote)].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
    if (!path || won.length * 4 < files.length || won.length * 2 < votes.length) return undefined;
    const isDissolved =
      isInside(folder, path) || (nameOf(path) !== nameOf(folder) && parentOf(path).split('/').includes(nameOf(folder)));
    // A file or two that join a crowd do not make its folder the heir of theirs.
    const isAbsorbed =
      nameOf(path) !== nameOf(folder) && won.length <= 2 && this.paths.filesUnder(path).length > won.length * 8;
    return {
      path,
      how: won.length * 2 >= files.length && !isAbsorbed ? 'moved' : 'guess',
      verified: votes.length * 2 >= files.length && won.length >= votes.length * 0.9 && !isDissolved && !isAbsorbed,
    };
  }

  private lastResort(path: string, isFolder: boolean, change: Change): Successor | undefined {
    const step = this.byName(path, isFolder, change);
    return step && this.paths.has(step.path) ? { ...step, how: 'guess', steps: [change] } : undefined;
  }

  /** Git sees no rename when too much changed, or when the new file came in another commit. */
  private byName(path: string, isFolder: boolean, change: Change): Omit<Successor, 'steps'> | undefined {
    const { paths } = this;
    const essence = essenceOf(path, isFolder);
    const isOfKind = (other: string): boolean => isTest(other) === isTest(path) && !isForeign(other);
    const added = isFolder ? [] : change.added().filter(isOfKind);
    const siblings = paths.children(parentOf(path)).filter(isOfKind);
    const resemblance = (other: string): number => {
      // One `SKILL.md` is no more like another than any two files.
      if (isCommonName(path) && parentOf(other) !== parentOf(path)) return 0;
      const isSameType = paths.hasFolder(other)
        ? isFolder || nameOf(path).startsWith(nameOf(other))
        : extensionOf(other) === extensionOf(path);
      return isSameType ? wordOverlap(stemOf(path), stemOf(other)) + (parentOf(other) === parentOf(path) ? 0.1 : 0) : 0;
    };
    const alike = sole(siblings.filter((other) => essenceOf(other, paths.hasFolder(other)) === essence));
    const named = isCommonName(path) ? [] : paths.named(nameOf(path)).filter(isOfKind);
    const isSameSort = (other: string): boolean =>
      isMarkdown(other) === isMarkdown(path) && isSettings(other) === isSettings(path);
    const ported =
      isCommonName(path) || isFolder || essence.length <= 2 ? [] : (filesByEssence(paths).get(essence) ?? []);
    const answers: [Successor['how'], () => string | undefined][] = [
      [
        alike !== undefined && paths.hasFolder(alike) !== isFolder
          ? isFolder || nameOf(alike) !== stemOf(path)
            ? 'guess'
            : 'split'
          : 'ported',
        () => alike,
      ],
      [
        'moved',
        () =>
          sole(
            added.filter(
              (other) =>
                nameOf(other) === nameOf(path) &&
                (!isCommonName(path) || nameOf(parentOf(other)) === nameOf(parentOf(path))),
            ),
          ),
      ],
      ['guess', () => closestTo(path, named)],
      ['ported', () => sole(ported.filter((other) => added.includes(other) && isMarkdown(other) === isMarkdown(path)))],
      ['guess', () => sole(ported.filter((other) => isOfKind(other) && isSameSort(other)))],
      ['guess', () => clearBest(added, resemblance, 0.6)],
      ['guess', () => clearBest(siblings, resemblance, 0.7)],
    ];
    for (const [how, find] of answers) {
      const found = find();
      if (found !== undefined && (how !== 'guess' || !this.isUnrelated(path, found, change)))
        return { path: found, how, verified: false };
    }
    return undefined;
  }

  /** What lay elsewhere all along, and took no part in the removal, only happens to have such a name. */
  isUnrelated(path: string, other: string, removal: Change): boolean {
    if (parentOf(other) === parentOf(path)) return false;
    const [sample = other] = this.paths.filesUnder(other);
    const wasThere = (this.past.changesTo(sample).at(-1)?.age ?? 0) > removal.age;
    return wasThere && !removal.touched().some((touched) => isInside(touched, other));
  }
}

const filesByEssence = memo((paths: PathIndex) => groupBy(paths.files, (path) => essenceOf(path, false)));
