// Takes the stamps under which git would give the same answers again. Whatever is unusual gets none, and git is asked.

import { join } from 'node:path';
import { type FullReply, unrecorded } from '../../../core/recording.ts';
import { takeStamp, takeStampSince } from '../../../core/stamp.ts';
import { isFolder } from '../../../core/stats.ts';
import { below } from '../../machine.ts';
import type { Question } from '../answers.ts';
import { digestOfVariables, type GitStamps, SETTINGS, type Stamps } from './groups.ts';
import { filesOfAllRefs, filesOfRef, type Layout, layoutOf } from './layout.ts';
import { filesOfMachine, filesOfSearch, filesOfSettings } from './setting-files.ts';
import { walkedPaths } from './walked.ts';

const [WALKED, ALL_REFS, REF, INDEX] = ['walked', 'refs', 'ref ', 'index '];
/** A ref or one of its ancestors, such as `origin/main~2`. Unlike `@{upstream}`, it stays what it is while the ref does. */
const BY_REF = /^([\w./-]+)(?:[~^]\d*)*(?:\^\{commit\})?$/;
/** An id, a range, the output of `git describe`, or a ref of another worktree. */
const NO_OWN_REF = /(?:^|-g)[0-9a-f]{4,}(?![\w./-])|\.\.|^(?:worktrees|main-worktree)\//i;

/** A larger tree would slow a check that runs, so it is left to the first one that is answered from the cache. */
const MOST_FOLDERS = { first: 600, renewal: 2500 };

export type Answered = [question: Question, answer: FullReply];

/** The names of the groups that an answer rests on. Undefined if it has to be asked for each time. */
export function groupsOf(root: string, [{ folder, args, input, env }, { status }]: Answered): string[] | undefined {
  const [command, ...rest] = args;
  // For `rev-parse --verify`, 1 says that there is no such ref.
  const hasFailed = status !== 0 && !(status === 1 && command === 'rev-parse');
  if (hasFailed || input !== undefined || below(root, folder) === undefined) return undefined;
  const index = INDEX + (env?.GIT_INDEX_FILE ?? '');
  const names = rest.filter((arg) => !arg.startsWith('-'));
  switch (command) {
    case 'config':
      return [SETTINGS];
    case 'for-each-ref':
      return [SETTINGS, ALL_REFS];
    case 'rev-parse':
      return names.every((name) => BY_REF.test(name) && !NO_OWN_REF.test(name))
        ? [SETTINGS, ...names.map((name) => name.replace(BY_REF, `${REF}$1`))]
        : undefined;
    case 'diff-index':
      return rest.includes('--cached') && names.every((name) => /^[0-9a-f]{40,}$/.test(name))
        ? [SETTINGS, index]
        : undefined;
    case 'ls-files':
      if (rest.includes('--others')) return [SETTINGS, index, WALKED];
      return rest.join(' ') === '-z --stage' ? [SETTINGS, index] : undefined;
    default:
      return undefined;
  }
}

/** Make it before git is asked. */
export class GitStamper {
  private readonly since = Date.now();
  private readonly variables: string;
  /** Stamped at once. Afterwards only a folder's times could show that a file was deleted, and those of HOME move too often. */
  private readonly ofMachine: Stamps | undefined;

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly occasion: keyof typeof MOST_FOLDERS = 'first',
  ) {
    this.variables = digestOfVariables(env);
    this.ofMachine = unrecorded(() => filesOfMachine(env))?.map((path) => [path, takeStamp(path, false) ?? '']);
  }

  /** Of the groups with these names. `answers` must have all that rest on them. */
  async take(root: string, names: string[], answers: Answered[]): Promise<GitStamps> {
    const groups: GitStamps['groups'] = {};
    for (const name of new Set(names)) {
      // A folder may be unreadable, or gone by now.
      const stamps = await this.stampsOf(root, name, answers).catch(() => undefined);
      if (stamps) groups[name] = stamps;
      else if (name === SETTINGS) break;
    }
    return { root, variables: this.variables, groups };
  }

  private async stampsOf(root: string, name: string, answers: Answered[]): Promise<Stamps | undefined> {
    const layout = this.ofMachine && unrecorded(() => layoutOf(root));
    if (!layout) return undefined;
    if (name === SETTINGS) return unrecorded(() => this.ofSettings(layout, answers));
    if (name === WALKED) return this.ofWalk(layout, answers);
    if (name.startsWith(INDEX)) return this.stamped([name.slice(INDEX.length) || join(layout.own, 'index')]);
    return this.stamped(
      unrecorded(() => (name === ALL_REFS ? filesOfAllRefs(layout) : filesOfRef(layout, name.slice(REF.length)))),
    );
  }

  private ofSettings(layout: Layout, answers: Answered[]): Stamps | undefined {
    const { root, own, common } = layout;
    const list = answers.find((one) => one[0].args.includes('--show-origin') && groupsOf(root, one))?.[1].output;
    const read = list && filesOfSettings(layout, list, this.env);
    const searched = filesOfSearch(
      layout,
      answers.map(([{ folder }]) => folder),
    );
    if (!read || !searched) return undefined;
    // Of these folders it only counts which they are, and whose.
    const places = [root, join(root, '.git'), own, common].map((path): Stamps[0] => [
      path,
      isFolder(path) ? (takeStamp(path, false) ?? '') : takeStampSince(path, this.since),
    ]);
    return [...new Map([...(this.stamped([...read, ...searched]) ?? []), ...places, ...(this.ofMachine ?? [])])];
  }

  private async ofWalk({ root, common }: Layout, answers: Answered[]): Promise<Stamps | undefined> {
    const whole = answers.find(([{ folder, args }]) => folder === root && args.includes('--deleted'));
    const most = MOST_FOLDERS[this.occasion];
    const paths = whole && (await walkedPaths(root, whole[0].args, whole[1].output, this.env, most));
    if (paths) return this.stamped([...paths, join(common, 'info/exclude')]);
    // This stamp never holds, so the next check tries again, with the higher limit.
    return this.occasion === 'first' ? [[root, '']] : undefined;
  }

  private stamped(paths: string[] | undefined): Stamps | undefined {
    return paths?.map((path) => [path, takeStampSince(path, this.since)]);
  }
}
