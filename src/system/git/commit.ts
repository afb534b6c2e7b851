import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { inBatches, unique } from '../../core/collections.ts';
import { Refusal } from '../../core/errors.ts';
import { inScratchFolder, putFile } from '../programs/scratch.ts';
import { Git, records } from './git.ts';

/** What a path holds in a commit. Undefined removes it. */
export type Committed = { bytes: Uint8Array; mode: number | undefined } | { link: string } | undefined;

const UNDER_WAY = {
  MERGE_HEAD: 'A merge',
  'rebase-merge': 'A rebase',
  'rebase-apply': 'A rebase',
  BISECT_LOG: 'A bisection',
  'index.lock': 'Another git command',
};
/** A reftable keeps these in no file of their own. */
const UNDER_WAY_BY_REF = { CHERRY_PICK_HEAD: 'A cherry-pick', REVERT_HEAD: 'A revert' };
/** Windows allows a command line of 32,767 characters. */
const PATH_CHARACTERS_PER_COMMAND = 24_000;
const HINT = 'Commit the files yourself.';
/** The author of a commit on a machine where git has no user name. */
const NOBODY = {
  GIT_AUTHOR_NAME: 'harness-gc',
  GIT_AUTHOR_EMAIL: 'harness-gc@localhost',
  GIT_COMMITTER_NAME: 'harness-gc',
  GIT_COMMITTER_EMAIL: 'harness-gc@localhost',
};

/**
 * Commits given content through an index of its own. `git commit --only` would take the user's unstaged text along,
 * and this way what the user has staged stays staged. No hook runs.
 */
export class Committer {
  private constructor(
    private readonly git: Git,
    private readonly gitFolder: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  static async open(git: Git, env: NodeJS.ProcessEnv): Promise<Committer> {
    const folder = (await git.output(['rev-parse', '--git-dir'])).toString().replace(/\n$/, '');
    return new Committer(git, resolve(git.folder, folder), env);
  }

  /** Why these paths cannot be committed once they have changed. */
  async obstacleTo(paths: string[]): Promise<Refusal | undefined> {
    const refuse = (what: string, code: string, remedy: string): Refusal =>
      new Refusal(`${what}, so the fixes were not applied.`, { code, hint: `${remedy}, or pass --no-commit.` });
    const busy = await this.underWay();
    if (busy) return refuse(`${busy} is under way`, 'git-busy', 'Finish it first');

    const [dirty, ...more] = unique([
      ...(await this.inParts(paths, (part) =>
        this.git.output(['diff', '--cached', '--name-only', '--no-renames', '-z', '--', ...part]),
      )),
      // An index that is new compares every file, also one that the user's index assumes to be unchanged.
      ...(await this.withOwnIndex(async (_, env) => {
        const args = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--'];
        return (await this.inParts(paths, (part) => this.git.output([...args, ...part], { env }))).map((record) =>
          record.slice(3),
        );
      })),
    ]);
    if (dirty === undefined) return undefined;
    const subject = more.length > 0 ? `${dirty} and ${more.length} more have` : `${dirty} has`;
    return refuse(`${subject} uncommitted changes`, 'uncommitted-changes', 'Commit or stash them');
  }

  /** Returns the new commit, or undefined if git sees no difference. */
  commit(message: string, files: Map<string, Committed>): Promise<string | undefined> {
    return this.withOwnIndex(async (scratch, index) => {
      const tree = join(scratch, 'tree');
      fs.mkdirSync(tree);
      for (const [path, content] of files) {
        if (content && 'bytes' in content) putFile(tree, path, content.bytes, content.mode);
        else if (content) {
          fs.mkdirSync(dirname(join(tree, path)), { recursive: true });
          fs.symlinkSync(content.link, join(tree, path));
        }
      }
      // Git reads the files there, so that line ends and filters are treated as `git add` would.
      const input = [...files.keys()].map((path) => `${path}\0`).join('');
      const place = { ...index, GIT_DIR: this.gitFolder, GIT_WORK_TREE: tree };
      await new Git(tree, this.env).output(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
        input,
        env: place,
        hint: HINT,
      });
      if ((await this.git.run(['diff', '--cached', '--quiet'], { env: index })).status === 0) return undefined;
      // Otherwise git reads every file for an index that is new, and wants the blobs that a partial clone lacks.
      const all = await this.git.output(['ls-files', '-z'], { env: index });
      await this.git.output(['update-index', '--skip-worktree', '-z', '--stdin'], {
        input: all,
        env: index,
        hint: HINT,
      });

      const isKnown = (await this.git.run(['var', 'GIT_COMMITTER_IDENT'])).status === 0;
      const env = { ...index, ...(!isKnown && NOBODY) };
      await this.git.output(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], {
        input: message,
        env,
        hint: HINT,
      });
      const hint = 'The commit stands. Run `git reset` on its files.';
      await this.inParts([...files.keys()], (part) =>
        this.git.output(['reset', '--quiet', 'HEAD', '--', ...part], { hint }),
      );
      return (await this.git.output(['rev-parse', 'HEAD'])).toString().trim();
    });
  }

  private async underWay(): Promise<string | undefined> {
    for (const [name, what] of Object.entries(UNDER_WAY)) if (fs.existsSync(join(this.gitFolder, name))) return what;
    for (const [ref, what] of Object.entries(UNDER_WAY_BY_REF)) if (await this.git.idOf(ref)) return what;
    return undefined;
  }

  private withOwnIndex<Value>(work: (scratch: string, env: NodeJS.ProcessEnv) => Promise<Value>): Promise<Value> {
    return inScratchFolder(async (scratch) => {
      const env = { GIT_INDEX_FILE: join(scratch, 'index') };
      await this.git.output(['read-tree', (await this.git.idOf('HEAD')) ? 'HEAD' : '--empty'], { env });
      return work(scratch, env);
    });
  }

  /** A command line holds only so many paths. */
  private async inParts(paths: string[], run: (part: string[]) => Promise<Buffer>): Promise<string[]> {
    const all: string[] = [];
    const parts = inBatches(paths, (path) => path.length + '"" '.length, PATH_CHARACTERS_PER_COMMAND);
    for (const part of parts) all.push(...records(await run(part)));
    return all;
  }
}
