import { decode } from '../../core/text/encoding.ts';

/** Far more than people write into one file. A larger one is searched for names, and not for their definitions. */
export const MOST_SOURCE_BYTES = 8 * 1024 * 1024;

export function sourceBytes(bytes: Uint8Array | undefined): Buffer | undefined {
  return bytes && bytes.length <= MOST_SOURCE_BYTES ? withPlainAscii(bytes) : undefined;
}

/** In an encoding in which ASCII is ASCII. */
export function withPlainAscii(bytes: Uint8Array): Buffer {
  const isWide = bytes[0] === 0xff || bytes[0] === 0xfe || bytes[0] === 0 || bytes[1] === 0;
  return isWide ? Buffer.from(decode(bytes)?.text ?? '') : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
