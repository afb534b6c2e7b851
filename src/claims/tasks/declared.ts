import { memo } from '../../core/memo.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { mayHaveTarget } from '../../formats/tasks/makefile.ts';
import { RUNNERS, type Runner } from '../../formats/tasks/runners.ts';
import type { World } from '../engine/world.ts';

/** A file that declares tasks, with what a command puts before their names, such as `db:`. */
export interface Source {
  path: string;
  prefix: string;
}

/** To search a file for more names than this takes longer than to parse it once. */
const MOST_SEARCHES = 500;
const searchesIn = memo((_: Uint8Array) => ({ count: 0 }));

export const tasksOf = memo((runner: Runner) => memo((file: TextFile) => runner.read(file)));

/** Whether one of these files declares a task. Of an old world, only its sources are read. */
export async function declares(world: World, runner: Runner, files: Source[], fullName: string): Promise<boolean> {
  for (const { path, prefix } of files) {
    if (!fullName.startsWith(prefix) || world.sources?.includes(path) === false) continue;
    const name = fullName.slice(prefix.length);
    const bytes = await world.bytes(path);
    if (!bytes) continue;
    const isWorthParsing =
      ++searchesIn(bytes).count > MOST_SEARCHES ||
      mayDeclare(runner, path, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), name);
    if (!isWorthParsing) continue;
    if ((await world.read(path, tasksOf(runner)))?.tasks.has(name)) return true;
  }
  return false;
}

/** Spares parsing the versions that do not have the name, or have it only in a recipe, a comment or a prerequisite. */
function mayDeclare(runner: Runner, path: string, bytes: Buffer, name: string): boolean {
  // UTF-16 has zero bytes, and does not hold the name as we would search for it.
  if (bytes.subarray(0, 16).includes(0)) return true;
  if (runner === RUNNERS.make) return mayHaveTarget(bytes, name);
  if (runner === RUNNERS.package) return bytes.includes(`"${name}"`);
  const last = name.split(/[:.]/).at(-1) ?? name;
  return bytes.includes(last) || path.includes(last);
}
