import fs from 'node:fs';
import { dirname } from 'node:path';
import { compareText, unique } from '../collections.ts';
import { errnoOf, Refusal } from '../errors.ts';
import { syncFolder } from '../journal/durable.ts';
import { onceReleased } from '../journal/in-use.ts';
import { setAttributes } from './attributes.ts';
import { chunksOf, statsOf, sync, tryLink, withFile } from './disk.ts';
import type { Guard } from './locks.ts';
import { appendInPlace, carryOver } from './logs.ts';
import { outdated, wouldOverwrite } from './refusals.ts';
import type { Staged } from './staging.ts';
import { assertUnchanged, isAsLastRead } from './standing.ts';
import { isFolderChange, type Step, shown, type Work } from './step.ts';

/** The only code that changes a user's files. Each change is one atomic call, just after a last look at the path. */
export class Writer {
  /** Every file that may have changed, for a rollback. */
  readonly touched = new Set<string>();
  private readonly work: Work;
  private readonly staged: Staged;
  /** A folder comes before what it holds. */
  private readonly folders: Step[];

  constructor(work: Work, staged: Staged) {
    this.work = work;
    this.staged = staged;
    this.folders = work.steps.filter(isFolderChange).sort((a, b) => compareText(a.file, b.file));
  }

  /**
   * What arrives is durable before anything leaves, so a moved file is always in at least one place. Only a
   * name that changes its letter case leaves first, since the two may be one file. Meanwhile it has its staged name.
   */
  async writeFiles(guard: Guard, isEvidence = false): Promise<void> {
    const created = this.folders.filter(({ before }) => !before);
    const removed = this.work.steps.filter((step) => !step.after && !isFolderChange(step));
    await this.phase(created, guard, makeFolder);
    if (isEvidence) await this.appendFirst(guard);
    const arriving = [...this.staged.keys()].sort(
      (a, b) => Number(a.before !== undefined) - Number(b.before !== undefined),
    );
    await this.phase(
      removed.filter(({ isRespelt }) => isRespelt),
      guard,
      removeFile,
    );
    await this.phase(arriving, guard, (step) => put(step, this.staged.get(step) ?? ''));
    await this.phase(
      removed.filter(({ isRespelt }) => !isRespelt),
      guard,
      removeFile,
    );
    if (!isEvidence) await this.phase(this.work.appends, guard, appendInPlace);
  }

  /**
   * Appends an audit record before the anchor file that names it is replaced, and checks that anchor once more first.
   */
  private async appendFirst(guard: Guard): Promise<void> {
    for (const append of this.work.appends) {
      await guard();
      for (const step of this.staged.keys()) if (step.before) await assertUnchanged(step);
      this.touched.add(append.file);
      await appendInPlace(append);
    }
  }

  /** Separate, since another program's lock may stand in a folder, and each change inside one sets its time. */
  async finishFolders(guard: Guard): Promise<void> {
    await this.phase(this.folders.toReversed(), guard, async (step) => {
      if (step.before) await assertUnchanged(step);
      if (step.after) setAttributes(step.file, step);
      else removeFolder(step);
    });
  }

  private async phase<Item extends { file: string }>(
    items: Item[],
    guard: Guard,
    write: (item: Item) => Promise<void>,
  ): Promise<void> {
    for (const item of items) {
      await guard();
      const isFirstTouch = !this.touched.has(item.file);
      this.touched.add(item.file);
      await write(item).catch((error: unknown) => {
        if (error instanceof Refusal && isFirstTouch) this.touched.delete(item.file);
        throw error;
      });
    }
    for (const folder of unique(items.map(({ file }) => dirname(file)))) {
      await guard();
      syncFolder(folder);
    }
  }
}

async function makeFolder(step: Step): Promise<void> {
  await assertUnchanged(step);
  fs.mkdirSync(step.file, (step.after?.mode ?? 0) | 0o700);
}

async function put(step: Step, staged: string): Promise<void> {
  const { file, before, after } = step;
  if (before?.kind === 'file' && after?.kind === 'file') return replaceFile(step, staged, before.size);
  await assertUnchanged(step);
  // Unlike a rename, a link fails if something has just appeared there.
  if (!before && after?.kind === 'file' && tryLink(staged, file)) return fs.unlinkSync(staged);
  if (!before && statsOf(file)) throw wouldOverwrite(shown(step));
  onceReleased(file, () => fs.renameSync(staged, file));
}

async function replaceFile(step: Step, staged: string, size: number): Promise<void> {
  if (!statsOf(step.file)?.isFile()) throw outdated(shown(step));
  // Windows cannot replace a file that is open, which also means that no writer can be left holding the old one.
  const canHoldOpen = process.platform !== 'win32';
  await withFile(step.file, 'r', async (old) => {
    const seen = fs.fstatSync(old, { bigint: true });
    await assertUnchanged(step);
    if (seen.ino !== statsOf(step.file)?.ino) throw outdated(shown(step));
    const carried = step.isLog ? await carryOver(old, size, staged) : size;
    if (!canHoldOpen) return;
    fs.renameSync(staged, step.file);
    if (step.isLog) return void (await carryOver(old, carried, step.file));
    const now = fs.fstatSync(old, { bigint: true });
    if (now.size === seen.size && now.mtimeNs === seen.mtimeNs) return;
    await putBack(step, old, staged);
    throw outdated(shown(step));
  });
  if (!canHoldOpen) onceReleased(step.file, () => fs.renameSync(staged, step.file));
}

/** Someone saved into the old file in the instant before it was replaced. Their version wins, and the run gives up. */
async function putBack(step: Step, old: number, staged: string): Promise<void> {
  await withFile(staged, 'wx', async (descriptor) => {
    for (const chunk of chunksOf(old, 0, fs.fstatSync(old).size)) fs.writeFileSync(descriptor, chunk);
    setAttributes(staged, { ...step, after: step.before && { ...step.before, mtime: undefined } });
    await sync(descriptor);
  });
  fs.renameSync(staged, step.file);
}

async function removeFile(step: Step): Promise<void> {
  if (!isAsLastRead(step)) await assertUnchanged(step);
  onceReleased(step.file, () => fs.unlinkSync(step.file));
}

function removeFolder(step: Step): void {
  try {
    fs.rmdirSync(step.file);
  } catch (error) {
    if (errnoOf(error) !== 'ENOTEMPTY' && errnoOf(error) !== 'EEXIST') throw error;
    if (!step.onlyIfEmpty) throw outdated(shown(step), 'holds files that this plan does not remove');
  }
}
