import fs from 'node:fs';
import { dirname, join } from 'node:path';

/** The top of the innermost git checkout around a folder, which need not exist. */
export function checkoutAround(folder: string): string | undefined {
  if (fs.existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : checkoutAround(dirname(folder));
}

/** For a folder of our own making, which may have been put in somebody's checkout. */
export function hideFromGit(folder: string): void {
  const file = join(folder, '.gitignore');
  if (checkoutAround(folder) !== undefined && !fs.existsSync(file)) fs.writeFileSync(file, '*\n', { mode: 0o600 });
}
