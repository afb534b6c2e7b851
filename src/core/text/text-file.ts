import { lastAtMost } from '../collections.ts';
import { shortDigest } from '../digest.ts';
import { UserError } from '../errors.ts';
import { memo } from '../memo.ts';
import { type Operation, PROJECT } from '../plan/plan.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { type Decoded, decode } from './encoding.ts';

/** Offsets into a `TextFile`'s text. */
export interface Span {
  start: number;
  end: number;
}

/** A file as parsers want it (no byte order mark, LF line ends), and the way back to its own bytes. */
export class TextFile {
  readonly path: string;
  readonly text: string;
  readonly bytes: Uint8Array;
  private readonly decoded: Decoded;
  private lineStartsOnce: number[] | undefined;
  private rawLineStarts: number[] | undefined;

  constructor(path: string, bytes: Uint8Array) {
    const decoded = decode(bytes);
    if (!decoded) {
      throw new UserError(`${path} is a binary file, not text.`, {
        code: 'binary-file',
        hint: 'Save it as UTF-8 text, or add it to "ignore" in harness-gc.json.',
      });
    }
    this.path = path;
    this.bytes = bytes;
    this.decoded = decoded;
    this.text = decoded.text.includes('\r') ? decoded.text.replace(/\r\n?/g, '\n') : decoded.text;
  }

  /** Both count from 1. */
  position(offset: number): { line: number; column: number } {
    if (offset === 0) return { line: 1, column: 1 };
    const starts = this.lineStarts();
    const index = lastAtMost(starts, offset);
    return { line: index + 1, column: offset - (starts[index] ?? 0) + 1 };
  }

  /** Such as `CLAUDE.md:12`. */
  where(offset: number): string {
    return `${this.path}:${this.position(offset).line}`;
  }

  /** The line that holds an offset, without its line end. */
  lineAround(offset: number): Span {
    return this.lineSpan(this.position(offset).line);
  }

  lineSpan(line: number): Span {
    const starts = this.lineStarts();
    return { start: starts[line - 1] ?? this.text.length, end: (starts[line] ?? this.text.length + 1) - 1 };
  }

  /** For a span that ends where a line does. The last line may have no line end. */
  withLineEnd({ start, end }: Span): Span {
    return { start, end: Math.min(end + 1, this.text.length) };
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** An operation that replaces a span, in the file's own encoding and line ends. */
  replace(span: Span, replacement: string): Extract<Operation, { op: 'edit' }> {
    const [offset, end] = [this.byteOffset(span.start), this.byteOffset(span.end)];
    const edit = { offset, expected: this.bytes.subarray(offset, end), replacement: this.encode(replacement) };
    return { op: 'edit', root: PROJECT, path: this.path, edits: [edit] };
  }

  /**
   * An operation that adds whole lines at the end, after whatever others have added by then. Unless the file is a log,
   * make its content a premise, or the lines can be added twice.
   */
  append(lines: string): Extract<Operation, { op: 'append' | 'edit' }> {
    // The applier would end an open last line with LF, whatever the file's own line ends are.
    if (this.text !== '' && !this.decoded.text.endsWith('\n'))
      return this.replace(
        { start: this.text.length, end: this.text.length },
        (this.text.endsWith('\n') ? '' : '\n') + lines,
      );
    return { op: 'append', root: PROJECT, path: this.path, content: this.encode(lines) };
  }

  get lineEnd(): string {
    return /\r\n?|\n/.exec(this.decoded.text)?.[0] ?? '\n';
  }

  encode(text: string): Uint8Array {
    return this.decoded.encode(text.includes('\n') ? text.replaceAll('\n', this.lineEnd) : text);
  }

  private byteOffset(offset: number): number {
    if (this.text.length === this.decoded.text.length) return this.decoded.byteOffset(offset);
    const { line, column } = this.position(offset);
    this.rawLineStarts ??= startsOfLines(this.decoded.text);
    return this.decoded.byteOffset((this.rawLineStarts[line - 1] ?? 0) + column - 1);
  }

  private lineStarts(): number[] {
    this.lineStartsOnce ??= startsOfLines(this.text);
    return this.lineStartsOnce;
  }
}

/** Stands for a file's bytes in the subject of a kept result. */
export const contentIdOf = memo(({ bytes }: TextFile): string => shortDigest(bytes));

function startsOfLines(text: string): number[] {
  const starts = [0];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(text)) starts.push(lineEnd.lastIndex);
  return starts;
}

const textsOf = memo((_: Snapshot) => new Map<string, Promise<TextFile>>());

/** Reads and decodes a file once per snapshot. */
export function readText(snapshot: Snapshot, path: string, maxBytes: number): Promise<TextFile> {
  const origin = snapshot.originOf?.(path);
  if (origin) return readText(origin, path, maxBytes);
  const texts = textsOf(snapshot);
  const text = texts.get(path) ?? snapshot.read(path, maxBytes).then((bytes) => new TextFile(path, bytes));
  texts.set(path, text);
  return text;
}

/** Lets a snapshot that differs from another in one file reuse all that was read and parsed of the rest. */
export function shareTexts(from: Snapshot, to: Snapshot, except: string): void {
  const texts = textsOf(to);
  for (const [path, text] of textsOf(from)) if (path !== except) texts.set(path, text);
}

/** The bytes that were decided on, if the file has been read as text. On disk they may have changed since. */
export async function bytesIfRead(snapshot: Snapshot, path: string): Promise<Uint8Array | undefined> {
  const origin = snapshot.originOf?.(path);
  if (origin) return bytesIfRead(origin, path);
  const known = await textsOf(snapshot)
    .get(path)
    ?.catch(() => undefined);
  return known?.bytes;
}

export async function bytesAsRead(snapshot: Snapshot, path: string): Promise<Uint8Array> {
  return (await bytesIfRead(snapshot, path)) ?? snapshot.read(path, Number.POSITIVE_INFINITY);
}
