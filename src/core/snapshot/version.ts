import { shortDigest } from '../digest.ts';
import { notedStamp } from '../recording.ts';
import { isOfFile } from '../stamp.ts';

/**
 * A file that changes after its stamp was taken never has that stamp again, so what is read next can be kept under it.
 * The path is part of it, since some file systems give every file the same inode.
 */
export function versionAt(file: string): string | undefined {
  const stamp = notedStamp(file);
  return stamp !== undefined && isOfFile(stamp) ? shortDigest(`${stamp} ${file}`) : undefined;
}
