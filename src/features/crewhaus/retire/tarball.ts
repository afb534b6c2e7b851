// The applier needs bytes that it can stream twice and find the same, and nothing may be written beside it. So only the
// headers come from `tar`, whose own packer reads the disk by itself.

import { constants, crc32, deflateRawSync } from 'node:zlib';
import { Header } from 'tar/header';
import { Pax } from 'tar/pax';
import { outdated } from '../../../core/apply/refusals.ts';
import type { Content } from '../../../core/content.ts';

const BLOCK = 512;
const BATCH_BYTES = 1 << 20;
const GZIP_HEAD = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3]);

export interface Member {
  path: string;
  mode: number;
  time: number;
  /** A folder has none. */
  file?: { size: number; content: Content };
}

export function tarball(members: Member[]): Content {
  return () => gzipped(blocksOf(members));
}

function* blocksOf(members: Member[]): Iterable<Uint8Array> {
  for (const { path, mode, time, file } of members) {
    const fields = { path: file ? path : `${path}/`, size: file?.size ?? 0, mtime: new Date(Math.floor(time)) };
    const header = new Header({ ...fields, mode, uid: 0, gid: 0, type: file ? 'File' : 'Directory' });
    const block = Buffer.alloc(BLOCK);
    if (header.encode(block)) yield new Pax(fields).encode();
    yield block;
    let size = 0;
    for (const chunk of file?.content() ?? []) {
      size += chunk.length;
      yield chunk;
    }
    if (size !== fields.size) throw outdated(path);
    yield Buffer.alloc((BLOCK - (size % BLOCK)) % BLOCK);
  }
  yield Buffer.alloc(2 * BLOCK);
}

/** Batches that are each flushed to a byte boundary join up as one gzip stream. */
function* gzipped(chunks: Iterable<Uint8Array>): Iterable<Uint8Array> {
  let [checksum, total, held] = [0, 0, 0];
  const batch: Uint8Array[] = [];
  const flush = (finishFlush: number): Uint8Array => {
    const bytes = Buffer.concat(batch.splice(0));
    [checksum, total, held] = [bytes.length > 0 ? crc32(bytes, checksum) : checksum, total + bytes.length, 0];
    return deflateRawSync(bytes, { finishFlush });
  };
  yield GZIP_HEAD;
  for (const chunk of chunks) {
    batch.push(chunk);
    held += chunk.length;
    if (held >= BATCH_BYTES) yield flush(constants.Z_SYNC_FLUSH);
  }
  yield flush(constants.Z_FINISH);
  const tail = Buffer.alloc(8);
  tail.writeUInt32LE(checksum);
  tail.writeUInt32LE(total % 2 ** 32, 4);
  yield tail;
}
