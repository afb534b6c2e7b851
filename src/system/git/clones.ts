import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { reasonOf } from '../../core/apply/refusals.ts';
import { removeExpiredIn } from '../../core/cache.ts';
import { digestOf } from '../../core/digest.ts';
import { UserError } from '../../core/errors.ts';
import type { StateStore } from '../../core/state.ts';
import { Git, type GitResult, type RunOptions } from './git.ts';
import { withSettings } from './settings.ts';

const FOLDER = 'clones-v1';

const BRANCH = 'refs/heads/checked';
const SHA256_LENGTH = 64;
const FETCHING = { GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file', GCM_INTERACTIVE: 'never' };

/** Our bare copy of a remote repository's default branch. It has no remote, so no credential is stored in it. */
export class Clone {
  readonly folder: string;
  private readonly git: Git;
  /** The ways to log in that have not failed yet. */
  private readonly ways: RunOptions[];

  constructor(
    private readonly url: string,
    login: string | undefined,
    private readonly state: StateStore,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.folder = join(state.folder, FOLDER, `${digestOf(url)}.git`);
    this.git = new Git(dirname(process.execPath), env);
    this.ways = waysToLogIn(url, login);
  }

  /** For reading it. Git can be set to refuse a bare repository that it finds by itself, and this one is our own. */
  get readingEnv(): NodeJS.ProcessEnv {
    return withSettings(this.env, [['safe.bareRepository', 'all']]);
  }

  /** Its remote was shallow, and may have been deepened since. */
  get isShallow(): boolean {
    return fs.existsSync(join(this.folder, 'shallow'));
  }

  /** Transfers no object. */
  async remoteHead(): Promise<string> {
    const ask = (): Promise<GitResult> => this.run('ls-remote', '--', this.url, 'HEAD');
    const first = await ask();
    const second = first.status !== 0 && this.ways.length > 1 && this.ways.shift() ? await ask() : undefined;
    const commit = /^([0-9a-f]+)\tHEAD$/m.exec(this.expect(second?.status === 0 ? second : first))?.[1];
    if (commit !== undefined) return commit;
    throw new UserError('It has no commit on a default branch.', {
      code: 'unknown-revision',
      hint: 'Push one, or leave it out.',
    });
  }

  /** Returns the commit that arrived, which is a later one if the branch has moved meanwhile. */
  async update(commit: string): Promise<string> {
    if (this.isShallow || (await this.tip()) !== commit) {
      const wasThere = fs.existsSync(this.folder);
      const first = await this.fetch(commit);
      // The remote has just answered, so the fault is likely ours: a clone that a kill has left damaged.
      if (first.status !== 0) this.discard();
      this.expect(first.status !== 0 && wasThere ? await this.fetch(commit) : first);
      if (wasThere) await this.run('-c', 'gc.auto=6700', '-c', 'gc.autoDetach=false', 'gc', '--auto', '--quiet');
    }
    // Touching the clone keeps it from expiring.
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
    this.makeFolder();
    const format = commit.length === SHA256_LENGTH ? 'sha256' : 'sha1';
    await this.run('init', '--quiet', '--bare', '--template=', `--object-format=${format}`);
    await this.run('symbolic-ref', 'HEAD', BRANCH);
    const flags = [
      '--quiet',
      '--no-tags',
      '--no-recurse-submodules',
      '--update-shallow',
      ...(this.isShallow ? ['--unshallow'] : []),
    ];
    return this.run('fetch', ...flags, '--', this.url, `+HEAD:${BRANCH}`);
  }

  private makeFolder(): void {
    try {
      this.state.prepare();
      fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    } catch (cause) {
      throw new UserError(`It cannot be cloned into ${this.state.folder}: ${reasonOf(cause)}.`, {
        code: 'state-unwritable',
        hint: 'Set HARNESS_GC_STATE to a writable folder.',
      });
    }
  }

  private run(...args: string[]): Promise<GitResult> {
    const [way] = this.ways;
    // The git folder is named explicitly: from a damaged clone, git would search upwards and find some other
    // repository.
    return this.git.run(args, { ...way, env: { ...way?.env, ...FETCHING, GIT_DIR: this.folder } });
  }

  private expect({ status, stdout, complaint }: GitResult): string {
    if (status === 0) return stdout.toString();
    throw new UserError(`It cannot be fetched: ${complaint.replace(/\.$/, '')}.`, {
      code: 'fetch-failed',
      hint: 'Check the address, and that its password, GITHUB_TOKEN or the credentials of git give access.',
    });
  }
}

/**
 * The given login, then the user's own credential helpers. Ours is a helper too: unlike a header, it is bound to its host
 * and does not follow a redirect. It reads the environment, since other users can read a command line.
 */
function waysToLogIn(url: string, login: string | undefined): RunOptions[] {
  if (login === undefined || !URL.canParse(url)) return [{}];
  const key = `credential.${new URL(url).origin}`;
  const [user = '', ...rest] = login.split(':');
  const helper = `!f() { printf 'username=%s\\npassword=%s\\n' "$HARNESS_GC_USER" "$HARNESS_GC_PASSWORD"; }; f`;
  return [
    {
      env: { HARNESS_GC_USER: user, HARNESS_GC_PASSWORD: rest.join(':') },
      // The empty value turns the user's helpers off, which would store the password.
      settings: [
        [`${key}.helper`, ''],
        [`${key}.helper`, helper],
      ],
    },
    { settings: rest.length === 0 ? [[`${key}.username`, user]] : [] },
  ];
}

export function removeUnusedClones(state: StateStore): void {
  removeExpiredIn(join(state.folder, FOLDER));
}
