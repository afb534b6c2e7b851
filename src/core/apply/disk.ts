import { createHash, type Hash, hash } from 'node:crypto';
import fs from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Content } from '../content.ts';
import { errnoOf } from '../errors.ts';
import type { Shape } from '../journal/change.ts';
import { missingLineEnd } from './content.ts';

const CHUNK_BYTES = 1 << 20;
const BATCH_SIZE = 64;
const YIELD_EVERY_MS = 50;
let lastYield = 0;

/** Small file operations are synchronous, which is much faster. This lets the locks' heartbeats run between them. */
export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - lastYield < YIELD_EVERY_MS) return;
  await setImmediate();
  lastYield = performance.now();
}

/** Of a link itself. Undefined only when nothing is there. */
export function statsOf(file: string): fs.BigIntStats | undefined {
  try {
    return fs.lstatSync(file, { bigint: true, throwIfNoEntry: false });
  } catch (error) {
    if (errnoOf(error) === 'ENOTDIR' || errnoOf(error) === 'ELOOP') return undefined;
    throw error;
  }
}

/** Undefined for a socket, pipe or device. */
export function shapeOf(file: string, stats: fs.BigIntStats): Shape | undefined {
  const [uid, gid, mtime] = [Number(stats.uid), Number(stats.gid), Number(stats.mtimeNs / 1000n)];
  const mode = Number(stats.mode) & 0o7777;
  if (stats.isFile()) return { kind: 'file', size: Number(stats.size), mode, uid, gid, mtime };
  const attributes = { mode, uid, gid, mtime };
  if (stats.isSymbolicLink()) return { kind: 'link', target: fs.readlinkSync(file), ...attributes };
  return stats.isDirectory() ? { kind: 'folder', ...attributes } : undefined;
}

export function nearestExistingFolder(file: string): string {
  const folder = dirname(file);
  return statsOf(folder) ? folder : nearestExistingFolder(folder);
}

/** The file's bytes up to `end`, read afresh on each use. */
export function fileContent(file: string, end: number, start = 0): Content {
  // Not a generator function itself, since V8 makes a prototype object for each of those.
  return () => chunksOfFile(file, start, end);
}

function* chunksOfFile(file: string, start: number, end: number): Iterable<Uint8Array> {
  const descriptor = fs.openSync(file, 'r');
  try {
    yield* chunksOf(descriptor, start, end);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function* chunksOf(descriptor: number, start: number, end: number): Iterable<Buffer> {
  for (let position = start; position < end; ) {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - position));
    const length = fs.readSync(descriptor, buffer, 0, buffer.length, position);
    if (length === 0) return;
    yield buffer.subarray(0, length);
    position += length;
  }
}

/** What must follow the first `size` bytes before a fresh line can start. */
export function lineEndMissingAt(descriptor: number, size: number): Uint8Array {
  const twoBytesAt = (start: number): Buffer =>
    Buffer.concat([...chunksOf(descriptor, start, Math.min(start + 2, size))]);
  return missingLineEnd(twoBytesAt(0), twoBytesAt(Math.max(size - 2, 0)));
}

export async function digest(
  content: Content,
  each?: (chunk: Uint8Array) => void,
): Promise<{ sha256: string; size: number }> {
  // Most files are one chunk, and a hash object for each of 100,000 keeps the garbage collector busy.
  let [first, running]: [Uint8Array | undefined, Hash | undefined] = [undefined, undefined];
  let size = 0;
  for (const chunk of content()) {
    if (first) running ??= createHash('sha256').update(first);
    running?.update(chunk);
    first ??= chunk;
    size += chunk.length;
    each?.(chunk);
    if (size >= CHUNK_BYTES) await yieldToEventLoop();
  }
  return { sha256: running?.digest('hex') ?? hash('sha256', first ?? ''), size };
}

export async function withFile<Result>(
  file: string,
  flags: string | number,
  use: (descriptor: number) => Result | Promise<Result>,
): Promise<Result> {
  const descriptor = fs.openSync(file, flags, 0o600);
  try {
    return await use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Off the main thread, since a large file can take longer than a lock stays fresh. */
export function sync(descriptor: number): Promise<void> {
  return promisify(fs.fsync)(descriptor);
}

/** Syncs that wait together share one flush of the disk. None is still running when this throws. */
export async function inParallel<Item>(items: Item[], each: (item: Item) => Promise<void>): Promise<void> {
  for (let start = 0; start < items.length; start += BATCH_SIZE) {
    await yieldToEventLoop();
    for (const outcome of await Promise.allSettled(items.slice(start, start + BATCH_SIZE).map(each))) {
      if (outcome.status === 'rejected') throw outcome.reason;
    }
  }
}

/** False across file systems, on those that have no hard links, and when `to` exists. */
export function tryLink(from: string, to: string): boolean {
  try {
    fs.linkSync(from, to);
    return true;
  } catch {
    return false;
  }
}
