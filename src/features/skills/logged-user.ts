import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { unique } from '../../core/collections.ts';
import { lazy, memoByName } from '../../core/memo.ts';
import { HOME } from '../../core/paths.ts';
import { StateStore } from '../../core/state.ts';
import type { Exposure, Personal, SkillScan, Usage } from '../../core/usage.ts';
import { mainCheckoutOf } from '../../engine/checkouts.ts';
import { homeOf, hostFolderOf, MOVED_FOLDERS } from '../../formats/hosts/user-files.ts';
import { backlogOf, type Intake } from './backlog.ts';
import { EvidenceLog } from './evidence-log.ts';

/** The user as the log of evidence has them. It reads no transcript, unless it is told to catch up. */
export class LoggedUser implements Personal {
  readonly log = lazy(() => new EvidenceLog(StateStore.open(this.env)));
  readonly realPathOf = memoByName((path): string | undefined => {
    try {
      return fs.realpathSync.native(path);
    } catch {
      return undefined;
    }
  });
  readonly backlog = lazy(() => backlogOf(this.log(), this.env));
  readonly checkouts: string[];
  intake: Intake | undefined;

  constructor(
    private readonly root: string,
    readonly env: NodeJS.ProcessEnv,
  ) {
    const main = mainCheckoutOf(root);
    this.checkouts = unique([root, main, ...worktreesOf(main)]);
  }

  get globalScope(): string {
    return JSON.stringify([HOME, ...Object.keys(MOVED_FOLDERS)].map((path) => this.absolute(path)));
  }

  absolute(path: string): string {
    const moved = Object.keys(MOVED_FOLDERS).find((name) => path === name || path.startsWith(`${name}/`));
    if (moved) return join(hostFolderOf(moved, this.env), path.slice(moved.length));
    return path === HOME || path.startsWith(`${HOME}/`) ? join(homeOf(this.env), path.slice(1)) : join(this.root, path);
  }

  async catchUp(watched: string[]): Promise<void> {
    if (this.backlog().transcripts.length === 0) return;
    this.intake = (await import('./intake.ts')).takeIn(this.log(), this.backlog(), this.env, watched);
  }

  usage(_watched: string[]): Usage {
    return this.log().usage(this.intake?.unread ?? this.backlog().unreadable);
  }

  exposuresAt({ requests }: SkillScan): Exposure[] {
    return this.log().exposures(requests);
  }
}

function worktreesOf(main: string): string[] {
  const folder = join(main, '.git/worktrees');
  try {
    return fs
      .readdirSync(folder)
      .map((name) => dirname(resolve(folder, name, fs.readFileSync(join(folder, name, 'gitdir'), 'utf8').trim())));
  } catch {
    return [];
  }
}
