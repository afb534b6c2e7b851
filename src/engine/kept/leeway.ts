// A kept result outlives an edit of source code that touches nothing which the instructions speak of.

import { sep } from 'node:path';
import type { CheckContext } from '../../core/check.ts';
import type { Past } from '../../core/history.ts';
import { type Recording, searching } from '../../core/recording.ts';
import { isOfFile, stampHolds } from '../../core/stamp.ts';
import { MOST_SOURCE_BYTES } from '../../formats/source/source-bytes.ts';
import type { Project } from '../project.ts';
import type { Base } from '../views.ts';
import { isHarmless, type Leeway, type Version } from './harmless.ts';
import { imprintOf, targetsOf } from './imprint.ts';

/** What may change after a run that has just ended. Undefined if nothing may. */
export async function leewayOf(
  { root, context }: Project,
  recording: Recording,
  base: Base | undefined,
): Promise<Leeway | undefined> {
  const past = await context.history.past();
  const tip = past.changeAt(1).commit?.id;
  if (tip === undefined) return undefined;

  const named = new Set(recording.named);
  const searched = new Map<string, string>();
  for (const [file, stamp] of recording.stamps) {
    if (!isOfFile(stamp) || !file.startsWith(root) || !['/', sep].includes(file.charAt(root.length))) continue;
    const path = file.slice(root.length + 1).replaceAll(sep, '/');
    if (recording.searched.has(file)) searched.set(path, file);
    else named.add(path);
  }
  for (const path of named) searched.delete(path);

  const targets = targetsOf(recording.sought);
  const imprints: Leeway['imprints'] = [];
  for (const path of await unlikeTip(past, [...searched.keys()], base)) {
    const imprint = imprintOf(targets, path, peek(context, path));
    if (imprint !== undefined) imprints.push([path, imprint]);
    else if (searched.delete(path)) named.add(path);
  }
  // All that is said here of a file was learnt after the searches had read it.
  for (const file of searched.values()) if (!stampHolds(file, recording.stamps.get(file) ?? '')) return undefined;

  const leeway: Leeway = {
    root,
    tip,
    targets,
    imprints,
    searched: [...searched].map(([path, file]) => [file, path]),
    named: [...named, ...recording.traced],
    needsEveryCommit: recording.needsEveryCommit,
  };
  return !context.base || (await isJudgedChangeHarmless(leeway, past)) ? leeway : undefined;
}

async function unlikeTip({ edited, uncommitted }: Past, paths: string[], base: Base | undefined): Promise<string[]> {
  const unlike = new Set([
    ...(await searching(() => edited(paths))),
    ...uncommitted.added(),
    ...(base?.edits?.keys() ?? []),
  ]);
  return paths.filter((path) => unlike.has(path));
}

function peek({ snapshot }: CheckContext, path: string): Uint8Array | undefined {
  return searching(() => snapshot.peek?.(path, MOST_SOURCE_BYTES));
}

/** Only the verdict on one harmless change can stand for that on another. */
async function isJudgedChangeHarmless(leeway: Leeway, { uncommitted }: Past): Promise<boolean> {
  if (uncommitted.added().length + uncommitted.removed().length > 0) return false;
  const versionsOf = (path: string): Version => ({
    path,
    before: () => searching(() => uncommitted.readBefore(path)),
    after: () => searching(() => uncommitted.readAfter(path)),
  });
  return isHarmless(leeway, uncommitted.touched().map(versionsOf));
}
