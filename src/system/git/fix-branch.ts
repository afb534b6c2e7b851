import type { Git, RunOptions } from './git.ts';
import type { Setting } from './settings.ts';

const HINT =
  'The job needs the permission "contents: write", and the rules of the repository must let it push to this branch. A fix inside .github/workflows needs a token that may write workflows.';

export interface BranchCommit {
  committer: string;
  message: string;
}

/** A branch on `origin` that is written anew each time. The token is handed to git for these commands only. */
export class FixBranch {
  private readonly options: RunOptions;

  constructor(
    private readonly git: Git,
    readonly name: string,
    server: string,
    token: string,
  ) {
    const key = `http.${server}/.extraheader`;
    const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
    // The empty value drops a header that the checkout has left behind.
    const settings = ['', header].map((value): Setting => [key, value]);
    this.options = { settings, env: { GIT_ALLOW_PROTOCOL: 'https:http:ssh:file' }, hint: HINT };
  }

  /** Its tip, and its commits that HEAD lacks. Undefined when there is no such branch. */
  async fetch(): Promise<{ tip: string; commits: BranchCommit[] } | undefined> {
    const ref = `refs/heads/${this.name}`;
    if ((await this.git.output(['ls-remote', 'origin', ref], this.options)).length === 0) return undefined;
    await this.git.output(['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', 'origin', ref], this.options);
    const tip = await this.text('rev-parse', 'FETCH_HEAD');
    const log = await this.text('log', '-z', '--format=%ce%n%B', `HEAD..${tip}`, '--');
    const commits = log
      .split('\0')
      .filter(Boolean)
      .map((record) => ({ committer: record.split('\n', 1).join(), message: record }));
    return { tip, commits };
  }

  /** Whether `tip` makes the changes that HEAD makes to `base`, even if it starts from an older commit. */
  async hasSameChanges(tip: string, base: string): Promise<boolean> {
    const start = await this.git.answer('merge-base', tip, base);
    const changes = (from: string, to: string): Promise<string> =>
      this.text('diff-tree', '-r', '--no-renames', from, to);
    return start !== undefined && (await changes(start, tip)) === (await changes(base, 'HEAD'));
  }

  /** Fails if the branch has moved from `tip` meanwhile. An empty `source` deletes it. */
  async replace(tip: string | undefined, source: 'HEAD' | ''): Promise<void> {
    const ref = `refs/heads/${this.name}`;
    await this.git.output(
      ['push', '--quiet', '--no-follow-tags', `--force-with-lease=${ref}:${tip ?? ''}`, 'origin', `${source}:${ref}`],
      this.options,
    );
  }

  private async text(...args: string[]): Promise<string> {
    return (await this.git.output(args)).toString().trim();
  }
}
