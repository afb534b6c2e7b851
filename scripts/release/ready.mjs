import fs from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, git, jsonOf, ReleaseError } from './checkout.mjs';

const MANIFESTS = ['package-lock.json', '.claude-plugin/plugin.json', 'plugin/lsp/.claude-plugin/plugin.json'];

/**
 * Names all that stands in the way at once.
 * @param {string} version
 * @param {string} tag
 */
export function assertReady(version, tag) {
  const faults = [uncommitted(), taken(tag), ...otherVersions(version), otherHeading(version), otherPackage()];
  if (faults.some(Boolean)) throw new ReleaseError(faults.filter(Boolean).join('\n'));
}

function uncommitted() {
  const changes = git(['status', '--porcelain', '--untracked-files=normal']);
  return changes && `A release is made of a commit, and these changes are in none. Commit or remove them:\n${changes}`;
}

function taken(tag) {
  return (
    git(['tag', '--list', tag]) &&
    `The tag ${tag} exists. Raise the version, or if it was never pushed, delete it: git tag --delete ${tag}`
  );
}

function otherVersions(version) {
  return MANIFESTS.map((file) => {
    const own = jsonOf(file).version;
    return own !== version && `${file} has the version ${own}, and package.json has ${version}. Make them the same.`;
  });
}

function otherHeading(version) {
  const [heading = 'missing'] = /^## .*/m.exec(fs.readFileSync(join(CHECKOUT, 'CHANGELOG.md'), 'utf8')) ?? [];
  return (
    heading.split(/\s+/)[1] !== version &&
    `The first section of CHANGELOG.md is "${heading}". Give the changes of this release the heading "## ${version}".`
  );
}

/** What is installed gets bundled, so it must be what the commit locks. */
function otherPackage() {
  const [folder] =
    Object.entries(jsonOf('package-lock.json').packages).find(([path, { version, optional }]) => {
      const manifest = join(path, 'package.json');
      if (path === '') return false;
      return fs.existsSync(join(CHECKOUT, manifest)) ? jsonOf(manifest).version !== version : !optional;
    }) ?? [];
  return folder && `${folder} is not as package-lock.json has it. Run: npm ci`;
}
