// Where this copy of harness-gc is on GitHub, so that a workflow can use the same version.

import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { textAt, valueAt } from '../../../formats/data.ts';
import { Git } from '../../../system/git/git.ts';
import { fromUrl, type Target } from '../../../system/github/target.ts';

const COMMIT = /^(?:[\da-f]{40}|[\da-f]{64})$/;
const RECORD_VERSION = 1;

/** As much as is known. */
export interface OwnAddress {
  repository?: Partial<Target> | undefined;
  commit?: string | undefined;
  /** The tag of the release, if this copy is one. */
  tag?: string | undefined;
}

/** `dist` is the folder of the build. How a copy came here says more than its record, since it may be from a fork. */
export async function ownAddress(env: NodeJS.ProcessEnv, dist = dirname(import.meta.dirname)): Promise<OwnAddress> {
  const root = dirname(dist);
  const recorded = fromRecord(dist);
  const found = fs.existsSync(join(root, '.git')) ? await fromClone(root, env) : fromInstall(root);
  return {
    repository: found.repository ?? recorded.repository,
    commit: found.commit ?? recorded.commit,
    tag: found.tag ?? recorded.tag,
  };
}

/** `npm run release` writes it. In a clone of the tag, the commit is not filled in. */
function fromRecord(dist: string): OwnAddress {
  const record = jsonAt(join(dist, 'release.json'));
  if (valueAt(record, 'version') !== RECORD_VERSION) return {};
  return {
    repository: fromUrl(textAt(record, 'repository')),
    commit: COMMIT.exec(textAt(record, 'commit'))?.[0],
    tag: textAt(record, 'tag'),
  };
}

/** npm notes where each package of a `node_modules` came from, except in a global one. */
function fromInstall(root: string): OwnAddress {
  const lock = jsonAt(join(root, '../.package-lock.json'));
  const resolved = textAt(lock, 'packages', 'node_modules/harness-gc', 'resolved');
  const [, url = '', commit = ''] = /^git\+(.+)#(\w+)$/.exec(resolved) ?? [];
  return { repository: fromUrl(url), commit: COMMIT.exec(commit)?.[0] };
}

/** The release of what is checked out, which needs no build. Else that commit itself, if the remote has it. */
async function fromClone(root: string, env: NodeJS.ProcessEnv): Promise<OwnAddress> {
  const git = new Git(root, env);

  const commitOf = (name: string): Promise<string | undefined> => git.idOf(`${name}^{commit}`);
  const tag = `v${textAt(jsonAt(join(root, 'package.json')), 'version')}`;
  const [url = '', head, built, source, pushed] = await Promise.all([
    git.answer('config', 'remote.origin.url'),
    commitOf('HEAD'),
    commitOf(`refs/tags/${tag}`),
    commitOf(`refs/tags/${tag}^`),
    git.answer('for-each-ref', '--count=1', '--contains=HEAD', 'refs/remotes/origin'),
  ]);
  const repository = fromUrl(url);
  const isReleased = built !== undefined && (head === built || (head === source && Boolean(pushed)));
  return isReleased ? { repository, commit: built, tag } : { repository, commit: pushed ? head : undefined };
}

function jsonAt(path: string): unknown {
  try {
    return JSON.parse(fs.readFileSync(path, 'utf8'));
  } catch {
    // Not ours to mend, and the user is asked for whatever stays unknown.
    return undefined;
  }
}
