// A kept result outlives edits and new files that touch nothing which the instructions speak of.

import { sep } from 'node:path';
import type { CheckContext } from '../../core/check.ts';
import type { Past } from '../../core/history.ts';
import { type Recording, searching } from '../../core/recording.ts';
import { hasNames, isOfFile, stampHolds } from '../../core/stamp.ts';
import { MOST_SOURCE_BYTES } from '../../formats/source/source-bytes.ts';
import type { Project } from '../project.ts';
import type { Base } from '../views.ts';
import { askedIn } from './asked.ts';
import { areHarmless, type Difference, type Leeway, pathOf } from './harmless.ts';
import { hashOf } from './hash.ts';
import { imprintOf } from './imprint.ts';
import { lookoutFor, targetsOf } from './targets.ts';

/** What may change after a run of the working tree or the index that has just ended. Undefined if nothing may. */
export async function leewayOf(
  { root, context }: Project,
  recording: Recording,
  base: Base | undefined,
): Promise<Leeway | undefined> {
  const past = await context.history.past();
  const tip = past.changeAt(1).commit?.id;
  if (tip === undefined) return undefined;

  const { named, searched, folders } = sortReads(root, recording);
  const targets = targetsOf(recording.sought);
  const uncommitted = new Set([...searching(past.uncommitted.added), ...(base?.edits?.keys() ?? [])]);
  const edited = await searching(() => past.edited([...searched.keys()]));
  const imprints: Leeway['imprints'] = [];
  for (const path of new Set([...edited, ...uncommitted])) {
    const lookout = searched.has(path) ? lookoutFor(targets, path) : undefined;
    const imprint = lookout && imprintOf(lookout, path, peek(context, path));
    if (imprint !== undefined) imprints.push([path, imprint]);
    else if (lookout && searched.delete(path)) named.add(path);
  }
  // The imprints were taken after the searches, so a file that was edited meanwhile would get the wrong one.
  for (const file of searched.values()) if (!stampHolds(file, recording.stamps.get(file) ?? '')) return undefined;

  const files = searching(() => context.snapshot.paths.files);
  const committed = files.filter((path) => !uncommitted.has(path));
  const leeway: Leeway = {
    root,
    tip,
    isJudged: context.base !== undefined,
    searched: [...searched.values(), ...folders],
    imprints,
    uncommitted: files.filter((path) => uncommitted.has(path)),
    targets,
    asked: askedIn(recording, committed),
    named: [...named, ...recording.traced].map(hashOf),
    moreCommits: recording.moreCommits,
    subjects: [...recording.subjects],
  };
  return !context.base || (await isJudgedChangeHarmless(leeway, context, past)) ? leeway : undefined;
}

interface Reads {
  named: Set<string>;
  /** From the path in the project to the absolute one, under which the file is stamped. */
  searched: Map<string, string>;
  /** Folders that were listed only to answer the questions in `asked`. */
  folders: string[];
}

function sortReads(root: string, recording: Recording): Reads {
  const reads: Reads = { named: new Set(recording.named), searched: new Map(), folders: [] };
  for (const [file, stamp] of recording.stamps) {
    if (!file.startsWith(root) || !['', '/', sep].includes(file.charAt(root.length))) continue;
    if (hasNames(stamp) && !recording.listed.has(file)) reads.folders.push(file);
    if (!isOfFile(stamp)) continue;
    if (recording.searched.has(file)) reads.searched.set(pathOf({ root }, file), file);
    else reads.named.add(pathOf({ root }, file));
  }
  for (const path of reads.named) reads.searched.delete(path);
  return reads;
}

function peek({ snapshot }: CheckContext, path: string): Uint8Array | undefined {
  return searching(() => snapshot.peek?.(path, MOST_SOURCE_BYTES));
}

/** A gate's verdict is reused for other harmless changes, which is right only if its own change was harmless too. */
async function isJudgedChangeHarmless(
  leeway: Leeway,
  { snapshot }: CheckContext,
  { uncommitted }: Past,
): Promise<boolean> {
  const isPlain = (path: string): boolean => searching(() => snapshot.entry(path))?.kind === 'file';
  if (uncommitted.removed().length > 0 || !uncommitted.touched().every(isPlain)) return false;
  const added = new Set(uncommitted.added());
  const differenceOf = (path: string): Difference => ({
    path,
    isNew: added.has(path),
    async read() {
      const [before, after] = await Promise.all(
        searching(() => [
          added.has(path) ? new Uint8Array() : uncommitted.readBefore(path),
          uncommitted.readAfter(path),
        ]),
      );
      return [before, after, before];
    },
  });
  return areHarmless(leeway, uncommitted.touched().map(differenceOf));
}
