import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';
import { type Rule, start } from './faults.ts';
import { treeOf } from './plans.ts';
import { Project } from './project.ts';
import { MARK, NOW, type Scenario } from './scenarios.ts';

/** `HARNESS_GC_TEST_ALL=1` tries every case where a run otherwise takes a sample, which `HARNESS_GC_TEST_SEED` picks. */
const IS_EXHAUSTIVE = Boolean(process.env.HARNESS_GC_TEST_ALL);
const SEED = process.env.HARNESS_GC_TEST_SEED ?? '1';
export const PATIENCE = { timeout: IS_EXHAUSTIVE ? 7_200_000 : 120_000 };

/** The state folder, git's own files, and what `faults.ts` notes down. */
const UNWATCHED = /^(?:state\b|project\/\.git(?:\/|$)|home\/[0-9a-f-]{36}\.)/;
const LITTER = /\.lock$|\.harness-gc-[^/]*\.tmp$/;
const RANDOM_ID = /\b[0-9A-HJKMNP-TV-Z]{26}\b/g;

type Tree = Record<string, string>;

/** One case from each of `count` equal stretches, so that a sample reaches from the start of a run to its end. */
export function sample<Case>(cases: Case[], count: number, salt: string): Case[] {
  if (IS_EXHAUSTIVE || cases.length <= count) return cases;
  return Array.from({ length: count }, (_, at) => {
    const fraction = createHash('sha256').update(`${SEED} ${salt} ${at}`).digest().readUInt32BE() / 2 ** 32;
    return cases[Math.floor(((at + fraction) * cases.length) / count)];
  });
}

export function withoutRandomIds<Value>(value: Value): Value {
  return value && JSON.parse(JSON.stringify(value).replace(RANDOM_ID, 'ID'));
}

function only(tree: Tree, isWanted: (path: string) => boolean): Tree {
  return Object.fromEntries(Object.entries(tree).filter(([path]) => isWanted(path)));
}

export function changedPaths(before: Tree, after: Tree) {
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}

/** A scenario's project, which can be put back to its start, at the same path, as often as a test needs. */
export class Rehearsal {
  readonly project: Project;
  /** What makes the command write, and what makes it only show its plan. */
  readonly args: string[];
  readonly preview: string[];
  private copy: string | undefined;

  constructor(
    readonly scenario: Scenario,
    note = MARK,
  ) {
    const { command, args = [], collects, make } = scenario;
    this.project = make(note);
    const words = [...NOW, ...command.split(' '), ...args.map((arg) => arg.replace('{note}', note))];
    this.args = collects ? [...words, '--execute'] : words;
    this.preview = [...words, '--dry-run'];
  }

  /** The first call notes the start, and each later one goes back to it. */
  reset() {
    if (this.copy) return copyTree(this.copy, this.project.sandbox);
    this.copy = new Project().sandbox;
    copyTree(this.project.sandbox, this.copy);
  }

  /** A path of the project, as the trees have it. */
  keyOf(path: string) {
    return relative(
      this.project.sandbox,
      path.replace(/^~/, this.project.home).replace(/^(?!\/)/, `${this.project.root}/`),
    );
  }

  /** Every file of the user's, inside the project and out. */
  whole(times: Parameters<typeof treeOf>[1] = 'files'): Tree {
    // The state folder comes and goes at the top.
    return only(treeOf(this.project.sandbox, times, UNWATCHED), (path) => path !== '');
  }

  /** Without the evidence, and without the lock of a dead run, which the next run in that folder removes. */
  live(times: 'none' | 'files' = 'none'): Tree {
    const tree = only(this.whole(times), (path) => !this.scenario.evidence?.test(path) && !path.endsWith('.lock'));
    return withoutRandomIds(tree);
  }

  start(rules: Rule[] = [], args = this.args) {
    return start(this.project, args, { rules });
  }

  /** Runs the command until it has made its plan and written nothing, lets `meanwhile` act, and runs it to its end. */
  async interrupted(meanwhile: () => unknown) {
    const run = this.start([{ action: 'wait', match: '^mkdir .*harness-gc.lock' }]);
    await run.reached();
    await meanwhile();
    run.release();
    return explained(await run.done);
  }

  /** An undisturbed run, for comparison. The project is then back at its start. */
  async baseline() {
    this.reset();
    const before = this.live();
    const { calls, ...result } = await this.start().done;
    expect(result).toMatchObject({ exit: 0, executed: true });
    const after = this.live();
    this.reset();
    return { before, after, calls: calls as string[] };
  }

  /** Where the first run did not get through, a second does. Either way all is then as after an undisturbed run. */
  async expectCompletion(after: Tree, why: string) {
    const { repeats, again = [], isReadable } = this.scenario;
    const isDone = isDeepStrictEqual(this.live(), after);
    const isRun = !(isDone && repeats);
    if (isRun) explained(await this.start([], [...this.args, ...(isDone ? [] : again)]).done, why);
    expect(this.live(), why).toEqual(after);
    if (isRun && !isDone)
      expect(
        Object.keys(this.whole()).filter((path) => LITTER.test(path)),
        why,
      ).toEqual([]);
    await isReadable?.(this.project);
  }
}

/** However a command ends, it is not with a bug, and a failure says what to do. */
export function explained<Result extends { exit: number | null; error?: { code: string; hint: string } }>(
  result: Result,
  why = '',
) {
  expect(result.exit, why).not.toBeNull();
  expect(result.error?.code, `${why}: ${JSON.stringify(result.error)}`).not.toBe('internal-error');
  return result;
}

/** Keeps the project's own folder and its `.git`, by which the journal knows it. */
function copyTree(from: string, to: string) {
  const kept = [to, join(to, 'project'), join(to, 'project/.git')].filter((it) => fs.existsSync(it));
  for (const path of kept.flatMap((folder) => fs.readdirSync(folder).map((name) => join(folder, name))))
    if (!kept.includes(path)) fs.rmSync(path, { recursive: true });
  fs.cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  // Newer versions of Node do not copy a folder's mode.
  for (const entry of fs.readdirSync(from, { recursive: true, withFileTypes: true }).filter((it) => it.isDirectory())) {
    const folder = join(entry.parentPath, entry.name);
    fs.chmodSync(join(to, folder.slice(from.length)), fs.statSync(folder).mode);
  }
}
