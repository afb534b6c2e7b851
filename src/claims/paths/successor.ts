import { addTo, sole, unique } from '../../core/collections.ts';
import type { Change, Past } from '../../core/history.ts';
import { lazy, memo, memoByName } from '../../core/memo.ts';
import { extensionOf, isInside, nameOf, parentOf, stemOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { isMarkdown } from '../../documents/document.ts';
import {
  clearBest,
  closestTo,
  essenceOf,
  filesWithEssenceOf,
  isCommonName,
  isTest,
  wordOverlap,
} from '../../documents/names.ts';
import { isForeign } from '../../documents/provenance.ts';
import { isSettings } from '../../formats/source/definitions.ts';
import { compareAcross } from './content.ts';
import { type Departure, departuresOf } from './departures.ts';
import { fileMove, keepsRole } from './file-move.ts';
import { type Emptying, emptyingBy, folderMove, nextEmptying } from './folder-move.ts';
import { heirInLargeChange } from './large-change.ts';
import type { Step, Successor, Trail } from './step.ts';

/** Whether the text that names a path already did so before a change. */
export type WasNamed = (change: Change) => Promise<boolean>;

const MOST_FOLDER_CHANGES = 3;
const MOST_SAMPLES = 8;

export const successorsIn = memo((past: Past) => memo((snapshot: Snapshot) => new Successors(snapshot.paths, past)));

class Successors {
  private readonly paths: PathIndex;
  private readonly past: Past;

  constructor(paths: PathIndex, past: Past) {
    this.paths = paths;
    this.past = past;
  }

  readonly ofFile = memoByName((path) => this.fromLastRemoval(path, false, 0));
  readonly ofFolder = memoByName((path) => this.fromLastRemoval(path, true, 0));

  /**
   * A name may have stood for several things in turn. A text means the one that had the name when it was written.
   * With no text to ask, the last one is the answer, and is not verified.
   */
  async asNamed(path: string, isFolder: boolean, wasNamed?: WasNamed): Promise<Successor | undefined> {
    const latest = (await (isFolder ? this.ofFolder : this.ofFile)(path)).successor;
    if (latest?.how !== 'moved') return latest;
    for (const { change, follow } of await (isFolder ? this.endsOfFolder : this.endsOfFile)(path)) {
      if (change.age <= (latest.steps[0]?.age ?? 0) || (await wasNamed?.(change)) === false) continue;
      const first = (await follow()).successor;
      if (first?.path !== latest.path || !first.verified)
        return { ...(wasNamed && first?.how === 'moved' ? first : latest), verified: false };
    }
    return latest;
  }

  private readonly endsOfFile = memoByName(async (path) =>
    (await departuresOf(this.past, path, undefined))
      .filter(({ how }) => how !== 'unclear')
      .map((one) => ({ change: one.change, follow: lazy(() => this.fromDeparture(path, one, 1)) })),
  );

  private readonly endsOfFolder = memoByName(async (folder) => {
    const removals = await this.removalsUnder(folder, true);
    const [last] = removals;
    const largest = removals.toSorted((a, b) => b.files.length - a.files.length).slice(0, MOST_FOLDER_CHANGES * 2);
    // The file of its last days that has the longest past.
    const birthOf = (file: string): number => this.past.arrivalOf(file).age;
    const [oldest] = last?.files.slice(0, MOST_SAMPLES).sort((a, b) => birthOf(b) - birthOf(a)) ?? [];
    if (!last || oldest === undefined) return [];
    // A file that has had its name twice shows only its last removal.
    const own = await this.endsOfFile(oldest);
    const changes = unique([...largest, ...own].map(({ change }) => change)).filter((one) => one !== last.change);
    const ends = await Promise.all(
      changes
        .sort((a, b) => b.age - a.age)
        .map(async (change) => {
          const isOutlived = !own.some((end) => end.change === change) && (await change.readBefore(oldest));
          return isOutlived ? undefined : emptyingBy(this.past, folder, change);
        }),
    );
    return ends.flatMap((end) =>
      end ? [{ change: end.change, follow: lazy(() => this.fromEmptying(folder, end, 1)) }] : [],
    );
  });

  /** Newest first. */
  private async removalsUnder(path: string, isFolder: boolean): Promise<Emptying[]> {
    const removals = await this.past.removalsOf(isFolder ? this.past.gone.filesUnder(path) : [path]);
    const byChange = new Map<Change, string[]>();
    for (const [file, change] of removals) addTo(byChange, change, file);
    return [...byChange].map(([change, files]) => ({ change, files })).sort((a, b) => a.change.age - b.change.age);
  }

  private async fromLastRemoval(path: string, isFolder: boolean, depth: number, since?: Change): Promise<Trail> {
    // A folder's last files are often leftovers, and the move came a little earlier.
    const all = (await this.removalsUnder(path, isFolder)).filter(
      ({ change }) => change.age < (since?.age ?? Infinity),
    );
    const total = all.reduce((sum, { files }) => sum + files.length, 0);
    const recent = all.filter(({ files }, at) => at < MOST_FOLDER_CHANGES || files.length * 2 > total);
    const last = recent[0]?.change;
    if (!last) return {};
    let found: Trail;
    if (isFolder) {
      const most = Math.max(...recent.map(({ files }) => files.length));
      const large = recent.filter(({ files }) => files.length * 4 >= most);
      const moves = await Promise.all(large.map((one) => folderMove(this.paths, path, one)));
      const at = Math.max(moves.findIndex(Boolean), 0);
      const change = large[at]?.change ?? last;
      const step = moves[at] ?? this.byName(path, true, last);
      found = await this.onward(path, step && { ...step, verified: step.verified && change === last }, change, depth);
    } else {
      found = await this.fromDeparture(path, { change: last, how: 'removed' }, depth);
    }
    return found.successor || depth > 0 ? found : { ...found, successor: await this.lastResort(path, isFolder, last) };
  }

  private async fromDeparture(path: string, { change, to }: Departure, depth: number): Promise<Trail> {
    if (to !== undefined) return this.onward(path, { path: to, how: 'moved', verified: false }, change, depth);
    const move = await fileMove(this.paths, path, change);
    const step = move && 'path' in move ? move : await this.withoutRename(path, change, move?.unrelated);
    return this.onward(path, step, change, depth);
  }

  private async withoutRename(path: string, change: Change, unrelated: string | undefined): Promise<Step | undefined> {
    const heir = await heirInLargeChange(path, change);
    if (heir !== undefined) return { path: heir, how: 'moved', verified: false };
    const step = this.byName(path, false, change, unrelated);
    if (step?.how !== 'moved') return step;
    // A new file that has only the name of the old one is another file.
    return (await compareAcross(change, path, step.path))?.kept === 0 ? { ...step, how: 'guess' } : step;
  }

  private async fromEmptying(folder: string, emptying: Emptying, depth: number): Promise<Trail> {
    return this.onward(folder, await folderMove(this.paths, folder, emptying), emptying.change, depth);
  }

  /** Follows what a step moved, and not the name that it gave it, up to today. */
  private async onward(from: string, step: Step | undefined, change: Change, depth: number): Promise<Trail> {
    const deleted = { renames: [], deletion: change };
    if (!step) return { loss: deleted };
    const { path, files } = step;
    const emptying = files && (await nextEmptying(this.past, path, files, change));
    const departures = files || step.how !== 'moved' ? [] : await departuresOf(this.past, path, change);
    const departure = departures.find(({ how }) => how !== 'unclear');
    const isClear = emptying !== 'unclear' && departures[0]?.how !== 'unclear';
    const verified = step.verified && isClear && keepsRole(from, path);

    let rest: Trail = {};
    if (departure) rest = await this.fromDeparture(path, departure, depth + 1);
    else if (typeof emptying === 'object') rest = await this.fromEmptying(path, emptying, depth + 1);
    else if (this.paths.has(path)) {
      // A folder that has since lost most of what came may be a remnant, and the text may mean the files that left.
      const isRemnant =
        files !== undefined && files.filter((file) => this.paths.hasFile(file)).length * 2 < files.length;
      return { successor: { path, how: step.how, verified: verified && !isRemnant, steps: [change] }, loss: deleted };
    }
    if (!rest.successor && !departure && !this.paths.has(path)) {
      const isFolder = !this.past.gone.hasFile(path);
      // Each step is later than the one before, so the search ends.
      const { successor, loss } = await this.fromLastRemoval(path, isFolder, depth + 1, change);
      rest = { successor: successor && { ...successor, verified: false }, loss };
    }
    const { successor: end, loss: later } = rest;
    const loss =
      later && step.how === 'moved' ? { ...later, renames: [{ to: path, change }, ...later.renames] } : deleted;
    if (!end) return { loss };
    const how = step.how === 'guess' || end.how === 'moved' ? step.how : end.how;
    return {
      successor: { path: end.path, how, verified: verified && end.verified, steps: [change, ...end.steps] },
      loss,
    };
  }

  private async lastResort(path: string, isFolder: boolean, change: Change): Promise<Successor | undefined> {
    // If git pairs it with a file, that one is unrelated, or has gone since and left its name to another.
    const step = this.byName(path, isFolder, change, (await change.renames()).get(path)?.to);
    return step && this.paths.has(step.path) ? { ...step, how: 'guess', steps: [change] } : undefined;
  }

  /** Git sees no rename when too much changed, or when the new file came in another commit. */
  private byName(path: string, isFolder: boolean, change: Change, unrelated?: string): Step | undefined {
    const { paths } = this;
    const essence = essenceOf(path, isFolder);
    const isOfKind = (other: string): boolean =>
      other !== unrelated && isTest(other) === isTest(path) && !isForeign(other);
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
    const ported = isCommonName(path) || isFolder || essence.length <= 2 ? [] : filesWithEssenceOf(paths, path);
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
    const wasThere = this.past.arrivalOf(sample).age > removal.age;
    return wasThere && !removal.touched().some((touched) => isInside(touched, other));
  }
}
