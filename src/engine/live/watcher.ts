// Tells from `stat` alone whether anything has changed that a pass was made from. Unlike those of `core/stamp.ts`, these
// stamps list no folder, since they are tested over and over.

import type fs from 'node:fs';
import { parentOf } from '../../core/paths.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { tickOf } from '../../core/stamp.ts';
import { statsIfAny } from '../../core/stats.ts';

/** By absolute path. A path that was only asked after has its kind, and one that was read its time and size too. */
export type Stamps = Record<string, string>;

export function stampsHold(stamps: Stamps): boolean {
  return Object.entries(stamps).every(([path, stamp]) => stamp === stampOf(statsIfAny(path), stamp.includes(' ')));
}

/** Notes every path of a snapshot that is looked at. */
export class Watcher {
  private readonly started = Date.now();
  private readonly asked = new Set<string>();
  private readonly read = new Set<string>();

  readonly watch = (snapshot: Snapshot): Snapshot => {
    const noting =
      <Rest extends unknown[], Result>(paths: Set<string>, method: (path: string, ...rest: Rest) => Result) =>
      (path: string, ...rest: Rest): Result => {
        paths.add(path);
        return method.call(snapshot, path, ...rest);
      };
    for (const folder of snapshot.paths.folders) this.read.add(folder);
    return {
      ...snapshot,
      entry: noting(this.asked, snapshot.entry),
      list: noting(this.read, snapshot.list),
      read: noting(this.read, snapshot.read),
      peek: snapshot.peek && noting(this.read, snapshot.peek),
      versionOf: snapshot.versionOf && noting(this.read, snapshot.versionOf),
      stream: snapshot.stream && noting(this.read, snapshot.stream),
    };
  };

  hasRead(path: string): boolean {
    return this.read.has(path);
  }

  /** Undefined if something changed while it was being read. `others` were read without the snapshot. */
  stamps(absolute: (path: string) => string, others: string[]): Stamps | undefined {
    // A folder's own stamp shows what comes and goes in it.
    const asked = [...this.asked].filter((path) => !this.read.has(parentOf(path)) || path.startsWith('~'));
    const stamps: Stamps = {};
    for (const path of asked.map(absolute)) stamps[path] = stampOf(statsIfAny(path), false);
    for (const path of [...[...this.read].map(absolute), ...others]) {
      const stats = statsIfAny(path);
      if (stats && this.isDuringWork(stats.ctimeMs)) return undefined;
      stamps[path] = stampOf(stats, true);
    }
    return stamps;
  }

  /** A time in the future comes from another machine's clock, and tells of no change. */
  private isDuringWork(time: number): boolean {
    return time > this.started - tickOf(time) && time < Date.now() + tickOf(time);
  }
}

function stampOf(stats: fs.Stats | undefined, isRead: boolean): string {
  if (!stats) return 'absent';
  const kind = stats.isDirectory() ? 'folder' : 'file';
  return isRead ? `${kind} ${stats.ino} ${stats.size} ${stats.ctimeMs} ${stats.mtimeMs}` : kind;
}
