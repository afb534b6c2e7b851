import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { contentOf } from '../content.ts';
import { setAttributes } from './attributes.ts';
import { digest, inParallel, nearestExistingFolder, statsOf, sync, tryLink, withFile } from './disk.ts';
import { outdated } from './refusals.ts';
import { isDirect } from './standing.ts';
import { type Step, shown } from './step.ts';

/** The finished file that is to take each step's place. */
export type Staged = Map<Step, string>;

/** Writes each result in full near its place, so that putting it there is one rename within a file system. */
export async function stage(runId: string, steps: Step[]): Promise<Staged> {
  const staged: Staged = new Map();
  await inParallel(steps, async (step) => {
    const { after, movedFrom } = step;
    if (!after || after.kind === 'folder') return;
    if (!isDirect(step.file)) throw outdated(shown(step));
    const file = join(nearestExistingFolder(step.file), `${prefixOf(runId)}${step.id}.tmp`);
    staged.set(step, file);
    if (after.kind === 'link') {
      fs.symlinkSync(after.target, file);
      return setAttributes(file, step);
    }
    // A hard link keeps a moved file the same file, for a program that holds it open.
    if (movedFrom === undefined || !tryLink(movedFrom, file)) await writeOut(step, file, after.sha256);
  });
  return staged;
}

/** Removes what a run staged for these files. It goes by name, so it works after a crash too. */
export function removeStaged(runId: string, files: string[]): void {
  const folders = new Set(files.map(dirname));
  // A file is staged higher up while its own folder does not exist.
  for (const folder of folders) {
    const isThere = statsOf(folder)?.isDirectory() && isDirect(join(folder, 'any'));
    if (!isThere) folders.add(dirname(folder));
    for (const name of isThere ? fs.readdirSync(folder) : []) {
      if (name.startsWith(prefixOf(runId))) fs.unlinkSync(join(folder, name));
    }
  }
}

/** What a run staged for a step, if that is still there. */
export function stagedFor(runId: string, { file, id }: Step): string | undefined {
  for (let folder = dirname(file); ; folder = dirname(folder)) {
    const staged = join(folder, `${prefixOf(runId)}${id}.tmp`);
    if (statsOf(staged)) return staged;
    if (dirname(folder) === folder) return undefined;
  }
}

function writeOut(step: Step, file: string, expected: string): Promise<void> {
  return withFile(file, 'wx', async (descriptor) => {
    const { sha256 } = await digest(step.content ?? contentOf(), (chunk) => fs.writeFileSync(descriptor, chunk));
    if (sha256 !== expected) throw outdated(shown(step));
    setAttributes(file, step);
    await sync(descriptor);
  });
}

function prefixOf(runId: string): string {
  return `.harness-gc-${runId}-`;
}
