import { shortDigest } from '../digest.ts';
import { memoByName } from '../memo.ts';
import { noteAndStamp, notePath } from '../recording.ts';
import { isOfFile } from '../stamp.ts';

/**
 * The versions of a working tree's files. A file that changes after its stamp was taken never has that stamp again, so
 * whatever is read later can be kept under it.
 */
export function versionsIn(root: string): (path: string) => string | undefined {
  const versionOf = memoByName((file) => {
    const stamp = noteAndStamp(file);
    // Some file systems give every file the same inode.
    return stamp !== undefined && isOfFile(stamp) ? shortDigest(`${stamp} ${file}`) : undefined;
  });
  return (path) => {
    const file = `${root}/${path}`;
    const version = versionOf(file);
    // It may have been a search that asked first.
    notePath(file, false);
    return version;
  };
}
