import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { digestOf } from '../../core/digest.ts';
import { UserError } from '../../core/errors.ts';
import type { StateStore } from '../../core/state.ts';
import { DAY_MS } from '../../core/time.ts';
import { Git, type GitResult } from './git.ts';

const FOLDER = 'clones-v1';
const KEPT_MS = 30 * DAY_MS;
const BRANCH = 'refs/heads/checked';
const SHA256_LENGTH = 64;

/** Our bare copy of a remote repository's default branch. It has no remote, so no credential is stored in it. */
export class Clone {
  readonly folder: string;
  private readonly git: Git;
  private readonly settings: NodeJS.ProcessEnv;

  constructor(
    private readonly url: string,
    login: string | undefined,
    private readonly state: StateStore,
    env: NodeJS.ProcessEnv,
  ) {
    this.folder = join(state.folder, FOLDER, `${digestOf(url)}.git`);
    this.git = new Git(dirname(process.execPath), env);
    this.settings = {
      ...(login !== undefined && loginSettings(url, login, env)),
      // Named outright: from a damaged clone, git would go up and find some other repository.
      GIT_DIR: this.folder,
      GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
      GCM_INTERACTIVE: 'never',
    };
  }

  /** Transfers no object. */
  async remoteHead(): Promise<string> {
    const listing = this.expect(await this.run('ls-remote', '--', this.url, 'HEAD'));
    const commit = /^([0-9a-f]+)\tHEAD$/m.exec(listing)?.[1];
    if (commit !== undefined) return commit;
    throw new UserError('It has no commit on a default branch.', {
      code: 'unknown-revision',
      hint: 'Push one, or leave it out.',
    });
  }

  /** Returns the commit that arrived, which is a later one if the branch has moved meanwhile. */
  async update(commit: string): Promise<string> {
    if ((await this.tip()) !== commit) {
      const wasThere = fs.existsSync(this.folder);
      const first = await this.fetch(commit);
      // The remote has just answered, so the fault is likely ours: a clone that a kill has left damaged.
      if (first.status !== 0) this.discard();
      this.expect(first.status !== 0 && wasThere ? await this.fetch(commit) : first);
      if (wasThere) await this.run('-c', 'gc.auto=6700', '-c', 'gc.autoDetach=false', 'gc', '--auto', '--quiet');
    }
    // Keeps it from expiring.
    fs.utimesSync(this.folder, new Date(), new Date());
    return this.tip();
  }

  discard(): void {
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  private async tip(): Promise<string> {
    return (await this.run('rev-parse', '--verify', '--quiet', `${BRANCH}^{commit}`)).stdout.toString().trim();
  }

  private async fetch(commit: string): Promise<GitResult> {
    this.state.prepare();
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const format = commit.length === SHA256_LENGTH ? ['--object-format=sha256'] : [];
    await this.run('init', '--quiet', '--bare', '--template=', ...format);
    await this.run('symbolic-ref', 'HEAD', BRANCH);
    const flags = ['--quiet', '--no-tags', '--no-recurse-submodules', '--update-shallow'];
    return this.run('fetch', ...flags, '--', this.url, `+HEAD:${BRANCH}`);
  }

  private run(...args: string[]): Promise<GitResult> {
    return this.git.run(args, { env: this.settings });
  }

  private expect({ status, stdout, complaint }: GitResult): string {
    if (status === 0) return stdout.toString();
    throw new UserError(`It cannot be fetched: ${complaint.replace(/\.$/, '')}.`, {
      code: 'fetch-failed',
      hint: 'Check the address, and that git on this machine may read it without asking.',
    });
  }
}

/** Through the environment, since other users can read a command line. The user's own settings there stay. */
function loginSettings(url: string, login: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const at = Number(env.GIT_CONFIG_COUNT) || 0;
  return {
    GIT_CONFIG_COUNT: String(at + 1),
    [`GIT_CONFIG_KEY_${at}`]: `http.${url}.extraheader`,
    [`GIT_CONFIG_VALUE_${at}`]: `Authorization: Basic ${Buffer.from(login).toString('base64')}`,
  };
}

export function removeUnusedClones(state: StateStore): void {
  const folder = join(state.folder, FOLDER);
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    const used = fs.statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - used > KEPT_MS) fs.rmSync(join(folder, name), { recursive: true, force: true });
  }
}
