import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { assertFixesAreKnown } from './fixless.ts';
import { initRepository, looseHead } from './git-folder.ts';
import { makeScratchFolder } from './scratch.ts';
import { makeLink } from './systems.ts';

export const CHECKOUT = resolve(import.meta.dirname, '../..');
export const BIN = process.env.HARNESS_GC_DIST
  ? resolve(process.env.HARNESS_GC_DIST, 'cli.js')
  : join(CHECKOUT, 'bin/harness-gc.cjs');
export const COMPILE_CACHE = join(import.meta.dirname, 'compile-cache.cjs');
/** Just before the built command in Node's arguments, it makes that start sooner. */
export const WARM = [COMPILE_CACHE];

/** Without the last, each commit would start one more git, to see whether to pack. */
const GIT_FLAGS = [
  'user.name=Test',
  'user.email=test@example.com',
  'init.defaultBranch=main',
  'maintenance.auto=false',
].flatMap((setting) => ['-c', setting]);

/** Content by path. `null` deletes, and `{ link }` makes a symbolic link. */
export type Files = Record<string, string | Uint8Array | null | { link: string }>;

/** A project in a temporary folder, with a home and a state folder of its own. Removed when the test ends. */
export class Project {
  readonly sandbox = makeScratchFolder();
  readonly root = join(this.sandbox, 'project');
  readonly home = join(this.sandbox, 'home');
  readonly state = join(this.sandbox, 'state');
  readonly env: Record<string, string> = {
    PATH: process.env.PATH ?? '',
    HOME: this.home,
    // Node would hand on the real one.
    ...(process.platform === 'win32' && { USERPROFILE: this.home }),
    HARNESS_GC_STATE: this.state,
    GIT_CONFIG_NOSYSTEM: '1',
  };
  private commits = 0;

  constructor(files: Files = {}) {
    fs.mkdirSync(this.root);
    fs.mkdirSync(this.home);
    onTestFinished(() => fs.rmSync(this.sandbox, { recursive: true, force: true, maxRetries: 5 }));
    this.write(files);
  }

  path(file: string) {
    return join(this.root, file);
  }

  read(file: string) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  bytes(file: string) {
    return fs.readFileSync(this.path(file));
  }

  write(files: Files) {
    for (const [file, content] of Object.entries(files)) {
      const path = this.path(file);
      if (content === null) {
        fs.rmSync(path, { recursive: true });
        this.pruneFolders(dirname(path));
        continue;
      }
      fs.mkdirSync(dirname(path), { recursive: true });
      if (typeof content === 'object' && 'link' in content) makeLink(content.link, path);
      else fs.writeFileSync(path, content);
    }
    return this;
  }

  /** Commits are a day apart from 2026-01-01, so ids and dates are the same on every run. */
  git(...args: string[]) {
    const date = `${Date.UTC(2026, 0, 1 + this.commits, 12) / 1000} +0000`;
    const env = { ...this.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return execFileSync('git', [...GIT_FLAGS, ...args], {
      cwd: this.root,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  wait(days: number) {
    this.commits += days;
    return this;
  }

  /** Returns the commit's id. */
  commit(message: string, files: Files = {}) {
    this.write(files).git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    this.commits++;
    return looseHead(this.path('.git')) ?? this.git('rev-parse', 'HEAD');
  }

  /** Moves a file or folder, and returns the id of the commit that does it. */
  move(from: string, to: string, message = `Move ${from}`) {
    fs.mkdirSync(dirname(this.path(to)), { recursive: true });
    fs.renameSync(this.path(from), this.path(to));
    this.pruneFolders(dirname(this.path(from)));
    return this.commit(message);
  }

  /** Puts the built command on PATH. */
  withCommand() {
    const bin = join(this.sandbox, 'bin');
    fs.mkdirSync(bin);
    fs.writeFileSync(
      join(bin, 'harness-gc'),
      `#!/bin/sh\nexec "${process.execPath}" "${COMPILE_CACHE}" "${BIN}" "$@"\n`,
      { mode: 0o755 },
    );
    this.env.PATH = bin + delimiter + this.env.PATH;
    return this;
  }

  run(...args: string[]) {
    const options = { cwd: this.root, env: this.env, encoding: 'utf8', maxBuffer: 1 << 28, timeout: 60_000 } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [...WARM, BIN, ...args], options);
    return { status, stdout, stderr };
  }

  json(...args: string[]) {
    const { status, stdout, stderr } = this.run(...args, '--json');
    if (!stdout.startsWith('{')) throw new Error(`No JSON from ${args.join(' ')}:\n${stdout}${stderr}`);
    const body = JSON.parse(stdout);
    // `reflections consolidate` lends these ids to finders of its own.
    if (!args.includes('consolidate')) assertFixesAreKnown(body.findings);
    return { exit: status, stderr, ...body };
  }

  /** One line per finding of `check`, so that a test compares all of them and an extra one fails too. */
  findings(...args: string[]): string[] {
    const { findings, error } = this.json('check', ...args);
    if (error) throw new Error(error.message);
    return findings.map(lineOf);
  }

  private pruneFolders(folder: string) {
    for (
      let current = folder;
      current !== this.root && fs.readdirSync(current).length === 0;
      current = dirname(current)
    ) {
      fs.rmdirSync(current);
    }
  }
}

/** A finding of the JSON report, such as `CLAUDE.md:3 error stale-path a.ts -> b.ts (safe)`. */
export function lineOf({ file, line, severity, check, subject, suggestion, fix }): string {
  return [`${file}:${line}`, severity, check, subject, suggestion && `-> ${suggestion}`, fix && `(${fix})`]
    .filter(Boolean)
    .join(' ');
}

/** A git repository whose first commit holds these files. */
export function repository(files: Files) {
  const project = new Project(files);
  initRepository(project);
  project.commit('Start');
  return project;
}

/** Text that git pairs with no other file when it looks for renames. */
export function source(name: string) {
  return Array.from({ length: 20 }, (_, line) => `${name} ${line} ${name}\n`).join('');
}

export function json(value: unknown) {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function skill(name: string, body = 'Do it.', more = '') {
  return `---\nname: ${name}\ndescription: About ${name}\n${more}---\n${body}\n`;
}
