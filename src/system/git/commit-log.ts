import { addTo, unique } from '../../core/collections.ts';
import type { Commit } from '../../core/finding.ts';
import { type Git, type GitResult, PLAIN_DIFF } from './git.ts';

const HEADER = 1;
const ADDED = 0x41;
const DELETED = 0x44;
/** An index of all paths costs about as much as this many searches of the log. */
const MOST_SEARCHES = 100;

/**
 * The one pass over history. It compares trees only, so it needs no blob and works in a partial clone.
 * The output of two adjoining ranges, newer first, is a valid log of both.
 */
export function runLog(git: Git, revisions: string[]): Promise<GitResult> {
  const format = ['--format=%x01%H %ct %s', '--encoding=UTF-8', '--no-notes', '--no-decorate'];
  return git.run(['log', ...PLAIN_DIFF, ...format, '--no-renames', '--name-status', ...revisions, '--']);
}

/** From `%H %ct %s`. */
export function parseCommit(line: string): Commit {
  const [id = '', time, ...words] = line.split(' ');
  return { id, time: Number(time), subject: words.join(' ') };
}

/** Reads `runLog`'s output in place: most of it is never looked at. Commits are numbered from 0, newest first. */
export class CommitLog {
  /** For each path that was ever added or deleted: the commit that last deleted it, or -1 if it was added since. */
  readonly lastDeletion = new Map<string, number>();
  private readonly bytes: Buffer;
  private readonly starts: number[] = [];
  private searches = 0;
  private commitsByPath: Map<string, number[]> | undefined;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.scan(0, bytes.length, (status, start, end) => {
      if (status === HEADER) this.starts.push(start);
      else if (status === ADDED || status === DELETED) {
        const path = bytes.toString('utf8', start, end);
        if (!this.lastDeletion.has(path)) this.lastDeletion.set(path, status === DELETED ? this.starts.length - 1 : -1);
      }
    });
  }

  get length(): number {
    return this.starts.length;
  }

  commit(index: number): Commit {
    const start = this.starts[index] ?? 0;
    return parseCommit(this.bytes.toString('utf8', start + 1, this.bytes.indexOf(0, start)));
  }

  indexOf(id: string): number | undefined {
    const at = this.bytes.indexOf(`\x01${id} `);
    return at === -1 ? undefined : this.commitAt(at);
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
    const last = new Map<string, { age: number; count: number }>();
    let age = 0;
    this.scan(0, this.bytes.length, (status, start, end) => {
      if (status === HEADER) age++;
      const path = status === HEADER || status === ADDED ? undefined : this.bytes.toString('utf8', start, end);
      const known = path === undefined ? undefined : last.get(path);
      if (known) known.count++;
      else if (path !== undefined) last.set(path, { age, count: 1 });
    });
    return last;
  }

  private pathsIn(index: number, isWanted: (status: number) => boolean): string[] {
    const paths: string[] = [];
    this.scan(this.starts[index] ?? 0, this.starts[index + 1] ?? this.bytes.length, (status, start, end) => {
      if (isWanted(status)) paths.push(this.bytes.toString('utf8', start, end));
    });
    return paths;
  }

  touching(path: string): number[] {
    const isFolder = path.endsWith('/');
    if (!isFolder && ++this.searches > MOST_SEARCHES) {
      this.commitsByPath ??= this.indexPaths();
      return this.commitsByPath.get(path) ?? [];
    }
    // A search stops at each byte that equals the needle's first, and the log is full of zeros.
    const needle = Buffer.from(isFolder ? path : `${path}\0`);
    const commits: number[] = [];
    for (let at = this.bytes.indexOf(needle); at !== -1; at = this.bytes.indexOf(needle, at + 1)) {
      if (this.bytes[at - 1] === 0) commits.push(this.commitAt(at));
    }
    return unique(commits);
  }

  private indexPaths(): Map<string, number[]> {
    const commits = new Map<string, number[]>();
    let index = -1;
    this.scan(0, this.bytes.length, (status, start, end) => {
      if (status === HEADER) index++;
      else addTo(commits, this.bytes.toString('utf8', start, end), index);
    });
    return commits;
  }

  private commitAt(offset: number): number {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** A record is a header, or a status letter and a path. Each field ends with a zero byte. */
  private scan(from: number, to: number, visit: (status: number, start: number, end: number) => void): void {
    const text = this.bytes.toString('latin1', from, to);
    for (let at = 0; at < text.length; ) {
      if (text[at] === '\n') at++;
      const status = text.charCodeAt(at);
      const start = status === HEADER ? at : at + 2;
      const end = text.indexOf('\0', start);
      if (end === -1) return;
      visit(status, from + start, from + end);
      at = end + 1;
    }
  }
}
