import { memo, memoByName } from '../memo.ts';
import { childOf, foldersUpFrom, parentOf } from '../paths.ts';
import { readText } from '../text/text-file.ts';
import { type IgnoreFile, readIgnoreFile } from './ignore-file.ts';
import type { Snapshot } from './snapshot.ts';

/** The `.gitignore` files of a project. */
export class IgnoreRules {
  static readonly MAX_BYTES = 10 * 1024 * 1024;
  private readonly byFolder = new Map<string, IgnoreFile>();

  add(folder: string, text: string): void {
    this.byFolder.set(folder, readIgnoreFile(text));
  }

  /** As in git, the deepest file with a matching rule decides. */
  ignores(path: string, isFolder: boolean): boolean {
    for (const folder of foldersUpFrom(parentOf(path))) {
      const relative = folder ? path.slice(folder.length + 1) : path;
      const verdict = this.byFolder.get(folder)?.test(isFolder ? `${relative}/` : relative);
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }
}

const rulesOf = memo((snapshot: Snapshot) => {
  const rules = new IgnoreRules();
  const load = memoByName(async (folder) => {
    const file = childOf(folder, '.gitignore');
    if (snapshot.entry(file)?.kind !== 'file') return;
    rules.add(folder, (await readText(snapshot, file, IgnoreRules.MAX_BYTES)).text);
  });
  return { rules, load };
});

/** Whether the project's own rules would ignore a path, which need not exist. */
export async function isIgnored(snapshot: Snapshot, path: string, isFolder: boolean): Promise<boolean> {
  if (path === '') return false;
  const { rules, load } = rulesOf(snapshot);
  await Promise.all(foldersUpFrom(parentOf(path)).map(load));
  return rules.ignores(path, isFolder);
}

/** `assets/*` keeps the folder out of git just as `assets/` does. A rule that ignores every file says nothing of it. */
export async function isContentIgnored(snapshot: Snapshot, folder: string): Promise<boolean> {
  return (await isIgnored(snapshot, childOf(folder, 'any'), false)) && !(await isIgnored(snapshot, 'any', false));
}
