import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../support/project.ts';
import { IS_WINDOWS } from '../support/systems.ts';

const NPM_ON_WINDOWS = join(process.execPath, '../node_modules/npm/bin/npm-cli.js');

export const { version: VERSION } = JSON.parse(fs.readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
export const TAG = `v${VERSION}`;

/** Not what `npm test` says about this checkout, and none of the user's git settings. Their registry settings stay. */
const ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(?:HARNESS_GC_|GH_|GITHUB_|INIT_CWD|npm_(?:package_|lifecycle_|config_(?:local_|global_)?prefix$))/.test(
          name,
        ),
    ),
  ),
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: join(CHECKOUT, 'no-such-file'),
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};

export function tryNpm(cwd: string, ...args: string[]) {
  // On Windows, `npm` is a batch file.
  const [program, ...first] = IS_WINDOWS ? [process.execPath, NPM_ON_WINDOWS] : ['npm'];
  return spawnSync(program, [...first, ...args], { cwd, env: ENV, encoding: 'utf8' });
}

function outputOf({ status, stdout, stderr }: ReturnType<typeof tryNpm>) {
  if (status !== 0) throw new Error(`${stdout}${stderr}`);
  return stdout.trim();
}

export function npm(cwd: string, ...args: string[]) {
  return outputOf(tryNpm(cwd, ...args));
}

export function git(cwd: string, ...args: string[]) {
  return outputOf(spawnSync('git', args, { cwd, env: ENV, encoding: 'utf8' }));
}

/** Today's source, committed in a repository of its own, so that this one gets no tag. Its remote is never asked. */
export function commitSource(folder: string) {
  const left = ['.git', 'node_modules', 'dist', 'test'].map((name) => join(CHECKOUT, name));
  fs.cpSync(CHECKOUT, folder, { recursive: true, filter: (path) => !left.includes(path) });
  fs.symlinkSync(join(CHECKOUT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  fs.writeFileSync(join(folder, 'CHANGELOG.md'), `# Changelog\n\n## ${VERSION}\n`);
  git(folder, 'init', '-q', '--initial-branch=main');
  git(folder, 'config', 'user.name', 'Test');
  git(folder, 'config', 'user.email', 'test@example.com');
  git(folder, 'remote', 'add', 'origin', 'https://someone:password@github.com/acme/harness-gc.git');
  git(folder, 'add', '--all');
  git(folder, 'commit', '-q', '-m', 'Source');
}
