import fs from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../digest.ts';
import { lazy, memoByName } from '../memo.ts';
import { nameOf, parentOf } from '../paths.ts';
import type { Input } from '../plan/plan.ts';
import { locate } from '../snapshot/locate.ts';
import { PathIndex } from '../snapshot/path-index.ts';
import type { Entry, Snapshot } from '../snapshot/snapshot.ts';
import { statsOf, yieldToEventLoop } from './disk.ts';
import { hashOfFile } from './file-hash.ts';
import { outdated, removedSince } from './refusals.ts';
import { byPlace, type Step, shown } from './step.ts';
import type { WriteScope } from './write-scope.ts';

/** Throws unless everything that the plan relied on still holds. Sizes and times prove nothing, so content is hashed. */
export async function verifyInputs(writeScope: WriteScope, inputs: Input[], steps: Step[] = []): Promise<void> {
  const viewOf = memoByName(diskView);
  const losingTails = lazy(() => new Set(steps.filter(({ isLog }) => !isLog).map(({ file }) => file)));
  const stepAt = byPlace(steps);
  for (const input of inputs) {
    // A step has the hash of its own file, and is held to it before the first write.
    const step = stepAt(input);
    const before = step?.before;
    const isLookedAt =
      input.state === 'content' &&
      !input.mayHaveGrown &&
      before?.kind === 'file' &&
      before.sha256 === input.sha256 &&
      !step?.isLog;
    if (isLookedAt) continue;
    await yieldToEventLoop();
    const folder = writeScope.folderOf(input);
    const name = shown(input);
    if (input.state === 'link') {
      const entry = viewOf(folder).entry(input.path);
      if (entry?.kind !== 'link' || entry.target !== input.target) throw outdated(name);
      continue;
    }
    const found = locate(viewOf(folder), input.path);
    if (!found && input.state === 'absent') continue;
    const file = join(folder, found?.path ?? '');
    const exists = found !== undefined && (found.kind !== 'unknown' || fs.existsSync(file));
    if (input.state === 'absent' && exists) throw outdated(name, 'appeared after this plan was made');
    if (input.state !== 'absent' && !exists) throw removedSince(name);
    if (input.state === 'listing' && (found?.kind !== 'folder' || hashOfListing(fs.readdirSync(file)) !== input.sha256))
      throw outdated(name);
    if (input.state !== 'content') continue;
    const stats = fs.statSync(file);
    const mayHaveGrown = input.mayHaveGrown && !losingTails().has(file);
    if (!stats.isFile() || (stats.size !== input.size && !mayHaveGrown)) throw outdated(name);
    if ((await hashOfFile(file, input.size)) !== input.sha256) throw outdated(name);
  }
}

/** The listing leaves out the staged files and the locks that a run itself puts in the folder. */
export function hashOfListing(names: string[]): string {
  const own = names.filter((name) => !/^\.harness-gc-|\.lock$/.test(name));
  return sha256(own.sort().join('/'));
}

/** Just enough of a snapshot for `locate`. Names come from listings, so their letter case counts on every system. */
function diskView(root: string): Snapshot {
  const namesIn = memoByName(
    (folder): Set<string> => new Set(view.entry(folder)?.kind === 'folder' ? fs.readdirSync(join(root, folder)) : []),
  );
  const entryAt = memoByName((path): Entry | undefined => {
    const stats = statsOf(join(root, path));
    if (stats?.isSymbolicLink()) return { kind: 'link', target: fs.readlinkSync(join(root, path)) };
    return stats && { kind: stats.isDirectory() ? 'folder' : 'file' };
  });
  const view: Snapshot = {
    paths: new PathIndex([]),
    read: (path) => fs.promises.readFile(join(root, path)),
    list: () => [],
    modeOf: () => undefined,
    entry(path) {
      if (path === '') return { kind: 'folder' };
      return namesIn(parentOf(path)).has(nameOf(path)) ? entryAt(path) : undefined;
    },
  };
  return view;
}
