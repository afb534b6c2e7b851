import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { BIN } from './timing.mjs';

/** Packs this checkout, which builds it, installs it in the folder as a user would, and returns the command's file. */
export function installedCopy(folder) {
  if (process.env.HARNESS_GC_DIST) return BIN;
  const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, stdio: 'pipe' });
  npm(resolve(import.meta.dirname, '..'), 'pack', '--pack-destination', folder);
  const archive = fs.readdirSync(folder).find((name) => name.endsWith('.tgz'));
  npm(folder, 'install', '--offline', '--no-audit', '--prefix', folder, `./${archive}`);
  return fs.realpathSync(join(folder, 'node_modules/.bin/harness-gc'));
}
