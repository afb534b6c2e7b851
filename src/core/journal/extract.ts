import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { listedPaths } from '../apply/refusals.ts';
import { shown } from '../apply/step.ts';
import { refuseInsideGit } from '../apply/write-scope.ts';
import { messageOf, Refusal, UserError } from '../errors.ts';
import { PROJECT } from '../plan/plan.ts';
import { hideFromGit } from '../privacy/checkout.ts';
import type { JournalChange } from './change.ts';
import type { Journal } from './journal.ts';
import { Originals } from './originals.ts';
import type { Run } from './run.ts';

/** Copies a run's originals into a new or empty folder, where nothing can be overwritten and no link can mislead. */
export async function extractOriginals(journal: Journal, run: Run, folder: string): Promise<string[]> {
  assertFit(run, folder);
  const originals = new Originals(journal.originalsOf(run));
  const changes = journal.effectOf(run).changes.filter(({ before }) => before && before.kind !== 'folder');
  const hasOtherRoots = changes.some(({ root }) => root !== PROJECT);
  const [extracted, damaged]: [string[], string[]] = [[], []];
  for (const change of changes) {
    const path = hasOtherRoots ? `${change.root}/${change.path}` : change.path;
    if (await originals.isIntact(change)) {
      await copyOut(change, originals.fileOf(change), folder, path);
      extracted.push(path);
    } else damaged.push(shown(change));
  }
  if (extracted.length > 0) hideFromGit(folder);
  if (damaged.length === 0) return extracted.sort();
  throw new UserError(
    `The saved original of ${listedPaths(damaged)} is missing or damaged. Any others are in ${folder}.`,
    {
      code: 'original-damaged',
      hint: 'Restore it from git or a backup.',
    },
  );
}

function assertFit({ id, status }: Run, folder: string): void {
  if (status === 'staging' || status === 'rolled-back') {
    throw new Refusal(`Run ${id} left no changes, so it has no originals. No files were modified.`, {
      code: 'nothing-to-undo',
      hint: 'See which runs still stand with: harness-gc log',
    });
  }
  refuseInsideGit(folder);
  if (!fs.existsSync(folder) || (fs.statSync(folder).isDirectory() && fs.readdirSync(folder).length === 0)) return;
  throw new Refusal(`${folder} is not an empty folder. No files were modified.`, {
    code: 'target-exists',
    hint: 'Give --to a folder that does not exist yet.',
  });
}

async function copyOut({ before }: JournalChange, original: string, folder: string, path: string): Promise<void> {
  const target = join(folder, path);
  try {
    fs.mkdirSync(dirname(target), { recursive: true });
    // The folders and access lists that guarded the originals do not come along.
    fs.chmodSync(folder, 0o700);
    if (before?.kind === 'link') fs.symlinkSync(before.target, target);
    if (before?.kind !== 'file') return;
    await fs.promises.copyFile(original, target, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE);
    fs.chmodSync(target, before.mode & 0o777);
    if (before.mtime !== undefined) fs.utimesSync(target, new Date(), new Date(before.mtime / 1000));
  } catch (cause) {
    throw new UserError(`${target} cannot be written: ${messageOf(cause)}. The project was not modified.`, {
      code: 'write-failed',
      hint: 'Give --to another folder.',
      cause,
    });
  }
}
