// npm runs this after an install in the checkout, before packing, and in the clone of an install from git.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join, resolve } from 'node:path';

// The build's own modules need rolldown, which may not be installed yet.
const CHECKOUT = resolve(import.meta.dirname, '..');
const { env } = process;

// For a global install from git, npm prepares the clone in global mode too, which installs no dependencies.
if (!fs.existsSync(join(CHECKOUT, 'node_modules/rolldown'))) {
  const local = ['--global=false', '--location=project', '--prefix', CHECKOUT];
  const npm = [env.npm_execpath, 'ci', ...local, '--include=dev', '--ignore-scripts'];
  execFileSync(process.execPath, npm, { cwd: CHECKOUT, stdio: ['ignore', 2, 2] });
}

// An install from git runs this twice in one temporary clone: after an install there, and before packing it.
const built = join(CHECKOUT, 'node_modules/.harness-gc-prepared');
if (!fs.existsSync(built)) await import('./build.mjs');
if (env._PACOTE_NO_PREPARE_ && fs.realpathSync(env.INIT_CWD ?? '/') === CHECKOUT) fs.writeFileSync(built, '');

// That same step links the package's global folder to the clone, which npm is about to delete.
if (env._PACOTE_NO_PREPARE_ && env.npm_config_global === 'true' && env.npm_config_global_prefix) {
  const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const installed = join(env.npm_config_global_prefix, modules, 'harness-gc');
  const isLink = fs.existsSync(installed) && fs.lstatSync(installed).isSymbolicLink();
  if (isLink && fs.realpathSync(installed) === fs.realpathSync(CHECKOUT)) {
    fs.unlinkSync(installed);
    fs.mkdirSync(installed);
  }
}
