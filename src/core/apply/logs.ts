// Logs are files that other programs append to at any time, with or without a lock.

import fs from 'node:fs';
import type { Append } from '../journal/change.ts';
import type { ByteEdit } from '../plan/plan.ts';
import { chunksOf, fileContent, lineEndMissingAt, statsOf, sync, withFile, yieldToEventLoop } from './disk.ts';
import { outdated } from './refusals.ts';
import { isDirect } from './standing.ts';
import { shown } from './step.ts';

const APPEND_TO_EXISTING = fs.constants.O_RDWR | fs.constants.O_APPEND;

/** Adds to `target` whatever an open file holds beyond `start`, and returns how far that reached. */
export async function carryOver(source: number, start: number, target: string): Promise<number> {
  const end = fs.fstatSync(source).size;
  if (end <= start) return start;
  await withFile(target, APPEND_TO_EXISTING, async (descriptor) => {
    const startsLine = lineEndMissingAt(source, start).length === 0;
    if (startsLine) fs.writeFileSync(descriptor, lineEndMissingAt(descriptor, fs.fstatSync(descriptor).size));
    for (const chunk of chunksOf(source, start, end)) {
      fs.writeFileSync(descriptor, chunk);
      await yieldToEventLoop();
    }
    await sync(descriptor);
  });
  return end;
}

export async function appendInPlace(append: Append & { file: string }): Promise<void> {
  const stats = statsOf(append.file);
  if (!stats?.isFile() || stats.size < append.offset || !isDirect(append.file)) throw outdated(shown(append));
  await withFile(append.file, APPEND_TO_EXISTING, async (descriptor) => {
    const lineEnd = lineEndMissingAt(descriptor, fs.fstatSync(descriptor).size);
    // One call, so that no other program's line lands in the middle.
    fs.writeFileSync(descriptor, Buffer.concat([lineEnd, Buffer.from(append.content, 'base64')]));
    await sync(descriptor);
  });
}

/** What an append has yet to write: nothing, or the end of a torn line. Undefined when none of it is there. */
export async function restOf(file: string, append: Append): Promise<Uint8Array | undefined> {
  const found = await withdrawal(file, Number(statsOf(file)?.size ?? 0), append);
  if (!found) return undefined;
  const content = Buffer.from(append.content, 'base64');
  if (content.equals(found.expected.subarray(-content.length))) return new Uint8Array();
  return Buffer.concat([Buffer.from(append.lineEnd, 'base64'), content]).subarray(found.expected.length);
}

export async function completeAppend(append: Append & { file: string }): Promise<void> {
  const rest = await restOf(append.file, append);
  if (!rest) return appendInPlace(append);
  if (rest.length === 0) return;
  await withFile(append.file, APPEND_TO_EXISTING, async (descriptor) => {
    fs.writeFileSync(descriptor, rest);
    await sync(descriptor);
  });
}

/** The edit that takes an append out of a file of this size. Undefined when its bytes are not there. */
export async function withdrawal(file: string, size: number, append: Append): Promise<ByteEdit | undefined> {
  const content = Buffer.from(append.content, 'base64');
  const whole = Buffer.concat([Buffer.from(append.lineEnd, 'base64'), content]);
  const cut = (offset: number, expected: Uint8Array): ByteEdit => ({ offset, expected, replacement: new Uint8Array() });
  if (size <= append.offset) return undefined;
  if (size - append.offset <= whole.length) {
    // A crash or a full disk can leave only the start of it.
    const tail = Buffer.concat([...fileContent(file, size, append.offset)()]);
    if (tail.equals(whole.subarray(0, tail.length))) return cut(append.offset, tail);
  }
  const offset = await findAtLineStart(file, append.offset, size, content);
  return offset === undefined ? undefined : cut(offset, content);
}

function findAtLineStart(file: string, start: number, end: number, wanted: Buffer): Promise<number | undefined> {
  return withFile(file, 'r', async (descriptor) => {
    let [window, position] = [Buffer.alloc(0), start];
    for (const chunk of chunksOf(descriptor, start, end)) {
      position += chunk.length;
      window = Buffer.concat([window.subarray(-wanted.length), chunk]);
      for (let index = window.indexOf(wanted); index >= 0; index = window.indexOf(wanted, index + 1)) {
        const offset = position - window.length + index;
        if (lineEndMissingAt(descriptor, offset).length === 0) return offset;
      }
      await yieldToEventLoop();
    }
    return undefined;
  });
}
