// Checks a project, and again whenever something that the check looked at has changed.
//
// It compares file stamps at intervals. Unlike the system's notifications, that works on every file system, has no limit
// on the number of folders, and holds no folder open, which on Windows would keep it from being renamed.

import { join, resolve } from 'node:path';
import { PROJECT } from '../../core/plan/plan.ts';
import { inRoots } from '../../core/snapshot/home.ts';
import { type CheckOptions, openAndExamine } from '../check.ts';
import { headFilesOf } from '../checkouts.ts';
import type { Examination } from '../examine.ts';
import { userRoots } from '../user-files.ts';
import { listingSourcesOf } from './listing-sources.ts';
import { type Stamps, stampsHold, Watcher } from './watcher.ts';

/** One check of the whole project. It has an error, such as a broken policy, or an examination. */
export interface Pass {
  examination?: Examination;
  error?: unknown;
  hasRead(path: string): boolean;
}

const LEAST_INTERVAL_MS = 250;
/** The interval is so many times what a look takes, which keeps an idle project at about 1% of a core. */
const INTERVAL_FACTOR = 100;
const MOST_INTERVAL_MS = 10_000;
/** A checkout or a move is many changes, and this lets the next one come. */
const GATHERING_MS = 50;
const TYPING_PAUSE_MS = 400;
/** Typing without a pause puts a check off no longer than this. */
const MOST_DELAY_MS = 10_000;

export class Follower {
  private latest: Promise<Pass> | undefined;
  private isRunning = false;
  private isStopped = false;
  /** Undefined while the latest pass is known to be out of date. */
  private stamps: Stamps | undefined;
  private outdatedAt: number | undefined;
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Number.POSITIVE_INFINITY;
  private passMs = 0;
  private lookMs = 0;

  /** `optionsNow` is asked at the start of each pass. The next one does not start before `onPass` has ended. */
  constructor(
    private readonly root: string,
    private readonly optionsNow: () => CheckOptions,
    private readonly onPass: (pass: Pass) => Promise<void>,
  ) {}

  /** A pass that has seen every change so far. */
  async current(): Promise<Pass> {
    if (this.isRunning) await this.latest;
    if (this.latest && (this.isRunning || this.isCurrent())) return this.latest;
    this.latest = this.run();
    return this.latest;
  }

  /** Something may have changed on disk. */
  lookSoon(): void {
    const delay = GATHERING_MS + 4 * this.lookMs;
    if (performance.now() + delay < this.dueAt) this.lookIn(delay);
  }

  /** The options have changed, and may go on changing. */
  checkAtNextPause(): void {
    this.outdatedAt ??= performance.now();
    const left = this.outdatedAt + MOST_DELAY_MS - performance.now();
    this.lookIn(Math.min(Math.max(TYPING_PAUSE_MS, this.passMs), left));
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }

  private isCurrent(): boolean {
    const started = performance.now();
    const holds = this.outdatedAt === undefined && this.stamps !== undefined && stampsHold(this.stamps);
    if (holds) this.lookMs = performance.now() - started;
    return holds;
  }

  private lookIn(delay: number): void {
    clearTimeout(this.timer);
    if (this.isStopped) return;
    this.dueAt = performance.now() + delay;
    this.timer = setTimeout(async () => {
      this.dueAt = Number.POSITIVE_INFINITY;
      await this.current();
      this.keepLooking();
    }, delay);
  }

  private keepLooking(): void {
    if (this.dueAt !== Number.POSITIVE_INFINITY) return;
    const interval = this.stamps ? INTERVAL_FACTOR * this.lookMs : this.passMs;
    this.lookIn(Math.min(Math.max(interval, LEAST_INTERVAL_MS), MOST_INTERVAL_MS));
  }

  private async run(): Promise<Pass> {
    this.isRunning = true;
    this.outdatedAt = undefined;
    const [started, watcher, options] = [performance.now(), new Watcher(), this.optionsNow()];
    const pass: Pass = { hasRead: (path) => watcher.hasRead(path) };
    const others = [this.root, ...headFilesOf(this.root, options.since)];
    try {
      pass.examination = await openAndExamine({ ...options, isConfined: true, watch: watcher.watch });
      for (const path of await listingSourcesOf(pass.examination.project.context.snapshot))
        others.push(join(this.root, path));
    } catch (error) {
      pass.error = error;
      // A path that is missing ends the pass before anything is watched.
      others.push(...(options.paths ?? []).map((path) => resolve(options.cwd, path)));
    }
    const roots = options.user ? userRoots(options.env) : {};
    const absolute = (name: string): string => {
      const { root, path } = inRoots(roots, { root: PROJECT, path: name });
      return join(roots[root] ?? this.root, path);
    };
    this.stamps = watcher.stamps(absolute, others);
    this.passMs = performance.now() - started;
    if (!this.isStopped) await this.onPass(pass);
    this.isRunning = false;
    this.keepLooking();
    return pass;
  }
}
