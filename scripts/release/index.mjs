// Makes a release of the commit that is checked out: a tag whose tree is built, and a tarball of it.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CHECKOUT, git, jsonOf, ReleaseError } from './checkout.mjs';
import { assertReady } from './ready.mjs';
import { commitTree, RECORD, writeTree } from './tree.mjs';

const MOST_BYTES = 3_000_000;

async function release(scratch, out) {
  const { version } = jsonOf('package.json');
  const tag = `v${version}`;
  assertReady(version, tag);

  // Only now is the bundler known to be installed.
  const { importSource } = await import('../bundling.mjs');
  const { findTarget } = await importSource('src/system/github/target.ts');
  const target = await findTarget(CHECKOUT, process.env).catch(({ message, hint }) => {
    throw new ReleaseError(`${message} ${hint}`);
  });

  const tree = join(scratch, 'tree');
  writeTree(tree, { tag, repository: target?.web });
  const commit = commitTree(tree, join(scratch, 'index'), `Build ${tag}`);
  const tarball = pack(tree, commit, scratch, out);
  // Last, so that a failure leaves no tag behind.
  git(['tag', '--annotate', '--message', `harness-gc ${version}`, tag, commit]);

  console.log(`Tag:      ${tag}, at ${commit}
Tarball:  ${tarball} (${megabytes(fs.statSync(tarball).size)})
Address:  ${target?.web ?? 'none, so `init --workflow` will ask for it. It comes from the remote "origin", or from GH_REPO'}

Nothing was pushed. To hand the tag out: git push origin ${tag}
\`pre-commit autoupdate\` sees only tags that the default branch has merged. This merges it, and changes no file:
  git merge --strategy=ours --no-edit ${tag}`);
}

/** Returns the path of the tarball. It is made after the commit, so it can name that. */
function pack(tree, commit, scratch, out) {
  const record = join(tree, RECORD);
  fs.writeFileSync(record, fs.readFileSync(record, 'utf8').replace('$Format:%H$', commit));
  const npm = [process.env.npm_execpath, 'pack', tree, '--silent', '--pack-destination', scratch];
  const name = execFileSync(process.execPath, npm, { cwd: tree, encoding: 'utf8' }).trim();
  const { size } = fs.statSync(join(scratch, name));
  if (size >= MOST_BYTES)
    throw new ReleaseError(`The tarball has ${megabytes(size)}, and must stay under ${megabytes(MOST_BYTES)}.`);
  const folder = out ?? fs.mkdtempSync(join(tmpdir(), 'harness-gc-release-'));
  fs.mkdirSync(folder, { recursive: true });
  fs.copyFileSync(join(scratch, name), join(folder, name));
  return join(folder, name);
}

function megabytes(bytes) {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

function chosenFolder() {
  const usage = 'Run it as `npm run release`, or `npm run release -- --out FOLDER`.';
  if (!process.env.npm_execpath) throw new ReleaseError(usage);
  try {
    const { out } = parseArgs({ options: { out: { type: 'string' } } }).values;
    // npm starts a script at the root, wherever it was called.
    return out === undefined ? undefined : resolve(process.env.INIT_CWD ?? '.', out);
  } catch (error) {
    throw new ReleaseError(`${error.message}. ${usage}`);
  }
}

const scratch = fs.mkdtempSync(join(tmpdir(), 'harness-gc-building-'));
try {
  await release(scratch, chosenFolder());
} catch (error) {
  if (!(error instanceof ReleaseError || error.syscall)) throw error;
  console.error(`${error.message}\nNo release was made.`);
  process.exitCode = 1;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
