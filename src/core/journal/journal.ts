import { createHash, type Hash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { compareText } from '../collections.ts';
import { sha256 } from '../digest.ts';
import { UserError } from '../errors.ts';
import type { Roots } from '../plan/plan.ts';
import type { StateStore } from '../state.ts';
import { namesIfAny, statsIfAny } from '../stats.ts';
import { DAY_MS } from '../time.ts';
import { type Effect, jsonOfEffect } from './change.ts';
import { identityOf, isSameProject } from './identity.ts';
import { isRun, newRunId, projectOf, type Run, type RunLabel } from './run.ts';

const KEPT_MS = 30 * DAY_MS;
const FILES_NAMED = 20;
const EXPIRY = { name: 'last-expiry', version: 1 };

/** The runs of all projects, each in `runs/PROJECT/ID/` with its effect and its originals. */
export class Journal {
  readonly state: StateStore;

  constructor(state: StateStore) {
    this.state = state;
  }

  /**
   * The runs recorded for a path, or those of all projects, newest first. With a path, a damaged record throws, since
   * it may be of an unfinished run. Without one, it is skipped.
   */
  runs(project?: string): Run[] {
    const runs = this.names(project).flatMap((name) => {
      try {
        const run = this.state.read(`${name}/run`);
        if (run === undefined) return [];
        if (isRun(run) && nameOf(run) === name) return [run];
        throw this.damaged(`${name}/run`);
      } catch (error) {
        if (project !== undefined) throw error;
        return [];
      }
    });
    return runs.sort((a, b) => b.sequence - a.sequence || compareText(b.time, a.time));
  }

  /** Without the runs of an earlier project at the same path. */
  ownRuns(project: string): Run[] {
    const runs = this.runs(project);
    const identity = runs.length > 0 && identityOf(project);
    return runs.filter((run) => identity && isSameProject(run, identity));
  }

  /** The effect is stored first, so that a run on record always has one. */
  begin(label: RunLabel, roots: Roots, effect: Effect, files: string[]): Run {
    const project = projectOf({ roots });
    const id = label.id ?? newRunId();
    // The clock orders it among the runs of other projects, which need not be read for that.
    const sequence = Math.max((this.runs(project)[0]?.sequence ?? 0) + 1, Date.now());
    const hash = createHash('sha256');
    this.state.writeJson(`${projectName(project)}/${id}/effect`, hashing(jsonOfEffect(effect), hash));
    const run: Run = {
      ...label,
      id,
      sequence,
      time: new Date().toISOString(),
      status: 'staging',
      roots,
      ...identityOf(project),
      effectSha256: hash.digest('hex'),
      files: files.slice(0, FILES_NAMED),
      fileCount: files.length,
    };
    this.save(run);
    return run;
  }

  save(run: Run): void {
    this.state.write(`${nameOf(run)}/run`, run);
  }

  effectOf(run: Run): Effect {
    const name = `${nameOf(run)}/effect`;
    const effect = this.state.read(name);
    const isWhole = run.isErased
      ? effect instanceof Object && 'appends' in effect
      : sha256(JSON.stringify(effect ?? null)) === run.effectSha256;
    if (!isWhole) throw this.damaged(name);
    return effect as Effect;
  }

  originalsOf(run: Run): string {
    return join(this.state.folder, nameOf(run), 'originals');
  }

  sizeOfOriginals(run: Run): { files: number; bytes: number } {
    const folder = this.originalsOf(run);
    const sizes = namesIfAny(folder).map((name) => statsIfAny(join(folder, name))?.size ?? 0);
    return { files: sizes.length, bytes: sizes.reduce((sum, size) => sum + size, 0) };
  }

  /**
   * Also erases the lines that the run added to logs. The record is marked first, so that no undo starts from
   * half-erased originals.
   */
  eraseOriginals(run: Run): void {
    if (!run.isErased) this.save({ ...run, isErased: true });
    fs.rmSync(this.originalsOf(run), { recursive: true, force: true });
    const effect = this.effectOf({ ...run, isErased: true });
    if (effect.appends.length > 0) this.state.write(`${nameOf(run)}/effect`, { ...effect, appends: [] });
  }

  discard(run: Run): void {
    // Originals are removed first: one that is a hard link must not outlive the record that leads to it.
    fs.rmSync(this.originalsOf(run), { recursive: true, force: true });
    this.erase(nameOf(run));
  }

  /**
   * Erases runs that are over 30 days old by the real clock: the project's own each time, and those of all others once
   * a day. An unfinished or conflicted run stays for as long as it has its originals.
   */
  expire(project: string): void {
    const scope = this.isTurnOfOthers(project) ? undefined : project;
    const isOld = (time: number): boolean => Date.now() - time > KEPT_MS;
    for (const run of this.runs(scope)) {
      const isSettled = run.status === 'applied' || run.status === 'rolled-back' || run.isErased;
      if (isSettled && isOld(Date.parse(run.time))) this.discard(run);
      else if (run.isErased) this.eraseOriginals(run);
    }
    for (const name of this.names(scope)) {
      const folder = join(this.state.folder, name);
      const neverBegan = !namesIfAny(folder).some((it) => it === 'run.json' || it === 'originals');
      if (neverBegan && isOld(fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Number.NaN)) this.erase(name);
    }
    if (scope === undefined) this.state.write(EXPIRY.name, { version: EXPIRY.version });
  }

  private isTurnOfOthers(project: string): boolean {
    if (this.within('runs').every((name) => name === projectName(project))) return false;
    const last = statsIfAny(join(this.state.folder, `${EXPIRY.name}.json`))?.mtimeMs ?? 0;
    return Math.abs(Date.now() - last) > DAY_MS;
  }

  private erase(name: string): void {
    fs.rmSync(join(this.state.folder, name, 'run.json'), { force: true });
    fs.rmSync(join(this.state.folder, name), { recursive: true, force: true });
  }

  private names(project: string | undefined): string[] {
    return (project === undefined ? this.within('runs') : [projectName(project)]).flatMap((name) => this.within(name));
  }

  private within(name: string): string[] {
    return namesIfAny(join(this.state.folder, name))
      .filter((child) => /^[0-9a-f]{8,}$/.test(child))
      .map((child) => `${name}/${child}`);
  }

  private damaged(name: string): UserError {
    return new UserError(`${join(this.state.folder, name)}.json is damaged. No files were modified.`, {
      code: 'state-unreadable',
      hint: 'Move its folder away. The files in "originals" there are as they were before that run.',
    });
  }
}

function* hashing(pieces: Iterable<string>, hash: Hash): Iterable<string> {
  for (const piece of pieces) {
    hash.update(piece);
    yield piece;
  }
}

function nameOf(run: Run): string {
  return `${projectName(projectOf(run))}/${run.id}`;
}

function projectName(project: string): string {
  return `runs/${sha256(project).slice(0, 16)}`;
}
