import { sole } from '../../core/collections.ts';
import type { Change, Past } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { TextFile } from '../../core/text/text-file.ts';
import { mayHaveTarget, readTasks } from '../../formats/tasks/read-tasks.ts';
import type { Runner } from '../../formats/tasks/task-file.ts';
import { clearBest, isTypo, wordOverlap, wordsOfName } from '../references/names.ts';
import type { Manifest } from './manifests.ts';

/** How a task left its manifest. */
export interface Loss {
  change: Change;
  manifest: Manifest;
  /** The name that the same change gave to the same command, if that name is still there. */
  renamedTo: string | undefined;
  /** A name that the same change brought in, and that resembles the old one. */
  likelyHeir: string | undefined;
}

const FIRST_BATCH = 64;

export async function findLoss(
  past: Past,
  runner: Runner,
  manifest: Manifest,
  name: string,
): Promise<Loss | undefined> {
  const losses = await Promise.all(
    manifest.files
      .filter(({ prefix }) => name.startsWith(prefix))
      .map((file) => lossIn(past, runner, manifest, file, name)),
  );
  return losses.filter((loss) => loss !== undefined).sort((a, b) => a.change.age - b.change.age)[0];
}

async function lossIn(
  past: Past,
  runner: Runner,
  manifest: Manifest,
  { path, prefix }: Manifest['files'][number],
  fullName: string,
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
      const renamedTo = body ? sole(fresh.filter(([, other]) => other === body))?.[0] : undefined;
      const likelyHeir = clearBest(
        fresh,
        ([other, command]) => wordOverlap(other, name) + wordOverlap(command, body ?? ''),
        0.6,
      )?.[0];
      return {
        change,
        manifest,
        renamedTo: renamedTo && prefix + renamedTo,
        likelyHeir: likelyHeir && prefix + likelyHeir,
      };
    }
  }
  return undefined;
}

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
