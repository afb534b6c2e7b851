// The files of a release. Nothing in them makes npm, pre-commit, Claude Code or the Action install or build.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { CHECKOUT, git, jsonOf } from './checkout.mjs';

/** Tells `init --workflow` where this release is. */
export const RECORD = 'dist/release.json';

const UNCHANGED = [
  // GitHub takes the workflow for a pushed tag from that tag.
  '.github/workflows/publish.yml',
  '.pre-commit-hooks.yaml',
  'CHANGELOG.md',
  'LICENSE',
  'README.md',
  'action.yml',
  'bin',
  'docs',
  'plugin/lsp',
  'schema',
];

/**
 * @param {string} tree A folder that does not exist yet.
 * @param {{ tag: string, repository: string | undefined }} address
 */
export function writeTree(tree, { tag, repository }) {
  const env = { ...process.env, HARNESS_GC_DIST: undefined };
  execFileSync(process.execPath, ['scripts/build.mjs', join(tree, 'dist')], { cwd: CHECKOUT, env, stdio: 'inherit' });

  const put = (file, content) => {
    fs.mkdirSync(dirname(join(tree, file)), { recursive: true });
    fs.writeFileSync(join(tree, file), content);
  };
  const putJson = (file, value) => put(file, `${JSON.stringify(value, null, 2)}\n`);
  const copy = (paths, folder) => {
    for (const file of git(['ls-files', '-z', '--', ...paths]).match(/[^\0]+/g))
      put(join(folder, file), fs.readFileSync(join(CHECKOUT, file)));
  };
  copy(UNCHANGED, '');
  fs.chmodSync(join(tree, 'bin/harness-gc.cjs'), 0o755);

  // With a script such as `build`, npm would prepare every install from git.
  const { scripts: _scripts, devDependencies: _tools, ...manifest } = jsonOf('package.json');
  // npm's provenance needs the repository.
  putJson('package.json', { ...manifest, repository: repository && { type: 'git', url: `git+${repository}.git` } });

  // Claude Code copies only a plugin's own folder, and claude.ai refuses one that has a `bin`. So `dist` is the plugin.
  copy(['.claude-plugin/plugin.json', 'plugin/skills'], 'dist');
  put('dist/plugin/launch.cjs', "require('../launch.cjs');\n");
  const marketplace = jsonOf('.claude-plugin/marketplace.json');
  marketplace.plugins.find(({ name }) => name === manifest.name).source = './dist';
  putJson('.claude-plugin/marketplace.json', marketplace);

  // A commit cannot hold its own id, but git fills it in for an archive, which is what npm downloads from GitHub.
  putJson(RECORD, { version: 1, repository, tag, commit: '$Format:%H$' });
  put('.gitattributes', `* -text\n/${RECORD} export-subst\n`);
}

/**
 * Commits the folder on top of HEAD, and returns the id. It depends on neither the person nor the time, so anyone can
 * build the source again and compare.
 */
export function commitTree(tree, index, message) {
  const place = { GIT_INDEX_FILE: index, GIT_WORK_TREE: tree, GIT_DIR: git(['rev-parse', '--absolute-git-dir']) };
  git(['-C', tree, 'add', '--all', '--force'], place);
  // Windows has no such mode.
  git(['-C', tree, 'update-index', '--chmod=+x', 'bin/harness-gc.cjs'], place);
  const date = `${git(['log', '-1', '--no-show-signature', '--format=%ct'])} +0000`;
  const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'harness-gc'],
    [`GIT_${role}_EMAIL`, 'release@harness-gc.invalid'],
    [`GIT_${role}_DATE`, date],
  ]);
  const id = git(['write-tree'], place);
  return git(['commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', message, id], Object.fromEntries(identity));
}
