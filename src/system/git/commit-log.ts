import { lastAtMost, unique } from '../../core/collections.ts';
import type { Commit } from '../../core/finding.ts';
import { type Git, type GitResult, PLAIN_DIFF } from './git.ts';

const HEADER = 1;
const ADDED = 0x41;
const DELETED = 0x44;

/** The commits that touched a path. `count` are those that modified or deleted it, and `age` is that of the newest such. */
interface Life {
  path: string;
  commits: number[];
  count: number;
  age: number;
}

/**
 * The one pass over history. It compares trees only, so it needs no blob and works in a partial clone.
 * A header has the commit's parents on a second line.
 */
export function runLog(git: Git, revisions: string[]): Promise<GitResult> {
  const format = ['--format=%x01%H %ct %s%n%P', '--encoding=UTF-8', '--no-notes', '--no-decorate'];
  return git.run(['log', ...PLAIN_DIFF, ...format, '--no-renames', '--name-status', ...revisions, '--']);
}

/** From `%H %ct %s`. */
export function parseCommit(line: string): Commit {
  const [id = '', time, ...words] = line.split(' ');
  return { id, time: Number(time), subject: words.join(' ') };
}

/** Reads `runLog`'s output in one pass, and a commit's details on demand. Commits are numbered from 0, newest first. */
export class CommitLog {
  /** For each path that was ever added or deleted: the commit that last deleted it, or -1 if it was added since. */
  readonly lastDeletion = new Map<string, number>();
  private readonly bytes: Buffer;
  private readonly starts: number[] = [];
  /** By the path's bytes as Latin-1, so that each path is decoded once. */
  private readonly lives = new Map<string, Life>();
  private readonly changed: Life[] = [];

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    const { starts, lives, changed, lastDeletion } = this;
    this.scan(0, bytes.length, (status, start, field) => {
      if (status === HEADER) return void starts.push(start);
      const index = starts.length - 1;
      let life = lives.get(field);
      if (!life) {
        life = { path: bytes.toString('utf8', start, start + field.length), commits: [], count: 0, age: 0 };
        lives.set(field, life);
      }
      life.commits.push(index);
      if (status !== ADDED && life.count++ === 0) {
        life.age = index + 1;
        changed.push(life);
      }
      if ((status === ADDED || status === DELETED) && !lastDeletion.has(life.path))
        lastDeletion.set(life.path, status === DELETED ? index : -1);
    });
  }

  get length(): number {
    return this.starts.length;
  }

  commit(index: number): Commit {
    const start = this.starts[index] ?? 0;
    const [line = ''] = this.bytes.toString('utf8', start + 1, this.bytes.indexOf(0, start)).split('\n');
    return parseCommit(line);
  }

  indexOf(id: string): number | undefined {
    const at = this.bytes.indexOf(`\x01${id} `);
    return at === -1 ? undefined : lastAtMost(this.starts, at);
  }

  addedIn(index: number): string[] {
    return this.pathsIn(index, (status) => status === ADDED);
  }

  removedIn(index: number): string[] {
    return this.pathsIn(index, (status) => status === DELETED);
  }

  touchedIn(index: number): string[] {
    return this.pathsIn(index, (status) => status !== HEADER);
  }

  /** For each path that was ever modified or deleted, how often, and the last commit that did so, counted from 1. */
  lastChanges(): Map<string, { age: number; count: number }> {
    return new Map(this.changed.map((life) => [life.path, life]));
  }

  private pathsIn(index: number, isWanted: (status: number) => boolean): string[] {
    const paths: string[] = [];
    this.scan(this.starts[index] ?? 0, this.starts[index + 1] ?? this.bytes.length, (status, _, field) => {
      if (isWanted(status)) paths.push(this.lives.get(field)?.path ?? field);
    });
    return paths;
  }

  touching(path: string): number[] {
    const needle = Buffer.from(path);
    if (!path.endsWith('/')) return this.lives.get(needle.toString('latin1'))?.commits ?? [];
    const commits: number[] = [];
    for (let at = this.bytes.indexOf(needle); at !== -1; at = this.bytes.indexOf(needle, at + 1)) {
      if (this.bytes[at - 1] === 0) commits.push(lastAtMost(this.starts, at));
    }
    return unique(commits);
  }

  /** A record is a header, or a status letter and a path. Each field ends with a zero byte. */
  private scan(from: number, to: number, visit: (status: number, start: number, field: string) => void): void {
    const text = this.bytes.toString('latin1', from, to);
    for (let at = 0; at < text.length; ) {
      if (text[at] === '\n') at++;
      const status = text.charCodeAt(at);
      const start = status === HEADER ? at : at + 2;
      const end = text.indexOf('\0', start);
      if (end === -1) return;
      visit(status, from + start, text.slice(start, end));
      at = end + 1;
    }
  }
}
