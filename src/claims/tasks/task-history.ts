import { sole } from '../../core/collections.ts';
import type { Change, Past } from '../../core/history.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { TextFile } from '../../core/text/text-file.ts';
import { clearBest, isTypo, wordOverlap, wordsOfName } from '../../documents/names.ts';
import { mayHaveTarget, readTasks } from '../../formats/tasks/read-tasks.ts';
import type { Runner } from '../../formats/tasks/task-file.ts';
import type { WasNamed } from '../paths/successor.ts';
import type { Manifest } from './manifests.ts';
import { type Heir, heirOf, type Revision, takersOf } from './task-heir.ts';

/** How a task left its manifest. */
export interface Loss {
  change: Change;
  manifest: Manifest;
  /** The present name of its command, if each change on the way gave that exactly one new name. */
  renamedTo: string | undefined;
  /** The command is still the same, and no other had the old name while the text did. */
  isSure: boolean;
  /** A name that the same change brought in, and that resembles the old one. */
  likelyHeir: string | undefined;
}

const FIRST_BATCH = 64;
/** So many changes before a rename are read for an earlier use of the name. */
const MOST_OLDER = 64;

export async function findLoss(
  past: Past,
  runner: Runner,
  manifest: Manifest,
  name: string,
  wasNamed: WasNamed,
): Promise<Loss | undefined> {
  const losses = await Promise.all(
    manifest.files
      .filter(({ prefix }) => name.startsWith(prefix))
      .map((file) => lossIn(past, runner, manifest, file, name, wasNamed)),
  );
  return losses.filter((loss) => loss !== undefined).sort((a, b) => a.change.age - b.change.age)[0];
}

async function lossIn(
  past: Past,
  runner: Runner,
  manifest: Manifest,
  { path, prefix }: Manifest['files'][number],
  fullName: string,
  wasNamed: WasNamed,
): Promise<Loss | undefined> {
  const name = fullName.slice(prefix.length);
  const changes = [past.uncommitted, ...past.changesTo(path)];
  for (let from = 0, size = FIRST_BATCH; from < changes.length; from += size, size *= 8) {
    const batch = changes.slice(from, from + size);
    const versions = await Promise.all(batch.map((change) => change.readBefore(path)));
    for (const [at, change] of batch.entries()) {
      const bytes = versions[at];
      const before =
        bytes &&
        mayDefine(runner, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), name) &&
        (await namesBefore(change, runner, path, bytes)).has(name)
          ? await tasksIn(runner, path, bytes)
          : undefined;
      if (!before) continue;
      // On a side branch, a commit may start from a version that still had the task, and keep it.
      const afterBytes = await change.readAfter(path);
      const after = afterBytes ? await tasksIn(runner, path, afterBytes) : undefined;
      if (after?.has(name)) continue;
      const fresh = [...(after ?? manifest.tasks)].filter(
        ([other]) => !before.has(other) && manifest.tasks.has(prefix + other),
      );
      const body = before.get(name);
      const present = new Map(
        [...manifest.tasks].flatMap(([other, runs]) =>
          other.startsWith(prefix) ? [[other.slice(prefix.length), runs]] : [],
        ),
      );
      const heirSince = (revision: Revision): Promise<Heir | undefined> =>
        heirOf(revision, name, present, () =>
          revisionsOf(runner, path, changes.slice(0, changes.indexOf(revision.change))),
        );
      let heir = await heirSince({ change, before, after: after ?? present });
      // The name may have stood for another command when the text was written.
      const older = changes.slice(from + at + 1, from + at + 1 + MOST_OLDER);
      for (const revision of heir ? await revisionsOf(runner, path, older) : []) {
        const wasLost = revision.before.has(name) && (!revision.after.has(name) || takersOf(revision, name).length > 0);
        if (!heir || !wasLost || revision.before.get(name) === body || !(await wasNamed(revision.change))) continue;
        heir = { name: (await heirSince(revision))?.name ?? heir.name, isSure: false };
        break;
      }
      const likelyHeir = clearBest(
        fresh,
        ([other, command]) => wordOverlap(other, name) + wordOverlap(command, body ?? ''),
        0.6,
      )?.[0];
      return {
        change,
        manifest,
        renamedTo: heir && prefix + heir.name,
        isSure: heir?.isSure === true,
        likelyHeir: likelyHeir && prefix + likelyHeir,
      };
    }
  }
  return undefined;
}

/** From changes that are newest first; oldest first. */
function revisionsOf(runner: Runner, path: string, changes: Change[]): Promise<Revision[]> {
  return Promise.all(changes.toReversed().map((change) => revisionOf(change)(runner)(path)));
}

const revisionOf = memo((change: Change) =>
  memoByName((runner: Runner) =>
    memoByName(async (path): Promise<Revision> => {
      const versions = await Promise.all([change.readBefore(path), change.readAfter(path)]);
      const [before, after] = await Promise.all(versions.map((bytes) => bytes && tasksIn(runner, path, bytes)));
      return { change, before: before ?? new Map(), after: after ?? new Map() };
    }),
  ),
);

/** Spares parsing the versions that do not have the name, or have it only in a recipe, a comment or a prerequisite. */
function mayDefine(runner: Runner, bytes: Buffer, name: string): boolean {
  if (bytes.includes(0)) return true;
  return runner === 'make' ? mayHaveTarget(bytes, name) : bytes.includes(runner === 'package' ? `"${name}"` : name);
}

const knownNames = memo((_: Change) => new Map<string, Promise<Set<string>>>());

/** Each missing task looks through the same versions, of which a large makefile has hundreds. */
function namesBefore(change: Change, runner: Runner, path: string, bytes: Uint8Array): Promise<Set<string>> {
  const key = `${runner} ${path}`;
  // A copy of the names lets go of the text that they were cut from.
  const names =
    knownNames(change).get(key) ??
    tasksIn(runner, path, bytes).then((tasks) => structuredClone(new Set(tasks?.keys())));
  knownNames(change).set(key, names);
  return names;
}

async function tasksIn(runner: Runner, path: string, bytes: Uint8Array): Promise<Map<string, string> | undefined> {
  try {
    return (await readTasks(runner, new TextFile(path, bytes))).tasks;
  } catch {
    // An old version that cannot be read proves nothing.
    return undefined;
  }
}

/** The task that a name is a slip for: the same words in another order or with other separators, or a typo. */
export function nearTask(manifests: Manifest[], name: string): string | undefined {
  const essence = (one: string): string[] => [wordsOfName(one).join(''), wordsOfName(one).sort().join('')];
  const [joined, sorted] = essence(name);
  const names = [...new Set(manifests.flatMap(({ tasks }) => [...tasks.keys()]))];
  return (
    sole(names.filter((other) => essence(other)[0] === joined || essence(other)[1] === sorted)) ??
    sole(names.filter((other) => name.length > 4 && isTypo(other, name)))
  );
}
