import { createHash } from 'node:crypto';
import type { Content } from '../content.ts';
import { UserError } from '../errors.ts';
import { type Input, type Operation, PROJECT } from '../plan/plan.ts';
import { jsonOrUndefined } from './lenient.ts';

const LONGEST_LINE = 64 * 1024 * 1024;
const NEWLINE = 10;

/** A line, without its line end, as a range of `buffer`. The visitor gets the same object each time. */
export interface LogLine {
  buffer: Buffer;
  from: number;
  to: number;
  /** Counts from 1. */
  number: number;
  /** Its place in the file, with its line end. */
  start: number;
  end: number;
}

/** Holds one chunk at a time, or one line if that is longer. */
export function eachLine(path: string, content: Content, visit: (line: LogLine) => void): void {
  const line: LogLine = { buffer: Buffer.alloc(0), from: 0, to: 0, number: 0, start: 0, end: 0 };
  const emit = (buffer: Buffer, from: number, to: number, ending: number): void => {
    const mark = line.number === 0 ? markLength(path, buffer.subarray(from, to)) : 0;
    line.start = line.end + mark;
    line.end += to - from + ending;
    line.buffer = buffer;
    line.from = from + mark;
    line.to = to > from && buffer[to - 1] === 13 ? to - 1 : to;
    line.number++;
    visit(line);
  };
  let [open, openLength]: [Buffer[], number] = [[], 0];
  for (const bytes of content()) {
    const chunk = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    let from = 0;
    for (let to = chunk.indexOf(NEWLINE); to !== -1; from = to + 1, to = chunk.indexOf(NEWLINE, from)) {
      if (openLength + to - from > LONGEST_LINE) throw tooLong(path, line.number + 1);
      if (openLength === 0) emit(chunk, from, to, 1);
      else {
        emit(Buffer.concat([...open, chunk.subarray(0, to)]), 0, openLength + to, 1);
        [open, openLength] = [[], 0];
      }
    }
    if (from < chunk.length) open.push(chunk.subarray(from));
    openLength += chunk.length - from;
    if (openLength > LONGEST_LINE) throw tooLong(path, line.number + 1);
  }
  if (openLength > 0) emit(Buffer.concat(open), 0, openLength, 0);
}

/** The same, for a plan: the input holds for the very bytes that were visited, and lets the log grow. */
export function readLog(path: string, content: Content, visit: (line: LogLine) => void): Input {
  const hash = createHash('sha256');
  let size = 0;
  function* hashed(): Iterable<Uint8Array> {
    for (const chunk of content()) {
      hash.update(chunk);
      size += chunk.length;
      yield chunk;
    }
  }
  eachLine(path, hashed, visit);
  return { root: PROJECT, path, state: 'content', sha256: hash.digest('hex'), size, mayHaveGrown: true };
}

/** Undefined for a line that is no JSON, a blank one included. */
export function valueOfLine({ buffer, from, to }: Pick<LogLine, 'buffer' | 'from' | 'to'>): unknown {
  return to > from ? jsonOrUndefined(buffer.toString('utf8', from, to)) : undefined;
}

export function isBlank({ buffer, from, to }: LogLine): boolean {
  return to - from < 100 && buffer.toString('latin1', from, to).trim() === '';
}

/** Lines to take out of a log, in order. Neighbours become one range, so a run of millions takes no memory. */
export class Cuts {
  count = 0;
  private readonly ranges: number[] = [];

  add({ start, end }: Pick<LogLine, 'start' | 'end'>): void {
    this.count++;
    if (this.ranges.at(-1) === start) this.ranges[this.ranges.length - 1] = end;
    else this.ranges.push(start, end);
  }

  operationsOn(path: string): Operation[] {
    return this.count > 0
      ? [{ op: 'edit', root: PROJECT, path, edits: [], cuts: this.ranges, mayHaveGrown: true }]
      : [];
  }
}

function markLength(path: string, first: Buffer): number {
  const head = first.toString('hex', 0, 4);
  if (!/^(?:fffe|feff|7b00|007b)/.test(head)) return head.startsWith('efbbbf') ? 3 : 0;
  throw new UserError(`${path}:1 is UTF-16, which the program that owns this log cannot read either.`, {
    code: 'malformed-file',
    hint: 'Save it as UTF-8.',
  });
}

function tooLong(path: string, line: number): UserError {
  return new UserError(`${path}:${line} is longer than the limit of 64 MB for one line.`, {
    code: 'line-too-long',
    hint: 'Take that line out, or move the file away.',
  });
}
