import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { digest, fileContent, inParallel, statsOf, tryLink, yieldToEventLoop } from '../apply/disk.ts';
import { outdated } from '../apply/refusals.ts';
import type { Step } from '../apply/step.ts';
import { Refusal } from '../errors.ts';
import type { JournalChange } from './change.ts';
import { syncFolder } from './durable.ts';

/** A copy of a larger log could fill the disk that its rewriting was meant to free. */
const MOST_COPIED_LOG_BYTES = 256 * 1024 * 1024;

/** The files that one run replaced or removed, as they were. */
export class Originals {
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  fileOf({ id }: JournalChange): string {
    return join(this.folder, String(id));
  }

  async save(steps: Step[]): Promise<void> {
    fs.mkdirSync(this.folder, { mode: 0o700 });
    const toCopy: Step[] = [];
    for (const step of steps.filter(({ before }) => before?.kind === 'file')) {
      await yieldToEventLoop();
      // A hard link would change with the file, unless the file is about to lose its only other name.
      const isHugeLog = step.isLog && step.before?.kind === 'file' && step.before.size > MOST_COPIED_LOG_BYTES;
      const isLeaving = (!step.after || isHugeLog) && statsOf(step.file)?.nlink === 1n;
      if (!(isLeaving && tryLink(step.file, this.fileOf(step)))) toCopy.push(step);
    }
    this.assertRoomFor(toCopy);
    for (const step of toCopy) {
      await copyPrivately(step.file, this.fileOf(step));
      if (!(await this.isIntact(step))) throw outdated(step.path);
    }
    await inParallel(toCopy, (step) => syncFile(this.fileOf(step)));
    syncFolder(this.folder);
    syncFolder(dirname(this.folder));
  }

  /** An original may be longer than on record, if a program that held it open wrote more. */
  async isIntact(change: JournalChange): Promise<boolean> {
    const { before } = change;
    if (before?.kind !== 'file') return true;
    if (!statsOf(this.fileOf(change))?.isFile()) return false;
    return (await digest(fileContent(this.fileOf(change), before.size))).sha256 === before.sha256;
  }

  /** For a run that stopped early: a file that was never removed must not stay linked to its original. */
  async unshare(changes: JournalChange[]): Promise<void> {
    for (const file of changes.map((change) => this.fileOf(change))) {
      if ((statsOf(file)?.nlink ?? 1n) === 1n) continue;
      await copyPrivately(file, `${file}.tmp`);
      await syncFile(`${file}.tmp`);
      fs.renameSync(`${file}.tmp`, file);
    }
  }

  erase(): void {
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  private assertRoomFor(steps: Step[]): void {
    const needed = steps.reduce((sum, { before }) => sum + (before?.kind === 'file' ? before.size : 0), 0);
    const { bavail, bsize, blocks } = fs.statfsSync(this.folder);
    // Some network file systems report no size at all.
    if (blocks === 0 || needed <= bavail * bsize) return;
    const shortage = `${this.folder} has room for ${bavail * bsize} bytes, and the originals need ${needed}`;
    throw new Refusal(`${shortage}. No files were modified.`, {
      code: 'no-space',
      hint: 'Free some space, or set HARNESS_GC_STATE to a folder on a larger disk.',
    });
  }
}

async function copyPrivately(from: string, to: string): Promise<void> {
  await fs.promises.copyFile(from, to, fs.constants.COPYFILE_FICLONE);
  fs.chmodSync(to, 0o600);
}

async function syncFile(file: string): Promise<void> {
  const handle = await fs.promises.open(file, 'r+');
  await handle.sync().finally(() => handle.close());
}
