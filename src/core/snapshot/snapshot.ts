import { type Content, contentOf } from '../content.ts';
import { UserError } from '../errors.ts';
import type { PathIndex } from './path-index.ts';

export type Entry =
  | { kind: 'file' }
  | { kind: 'folder' }
  | { kind: 'link'; target: string }
  /** Present, with content that we cannot see: a submodule, a nested repository, a sparse entry. */
  | { kind: 'opaque' };

/** A read-only view of a project's files: the working tree, a commit, or planned operations on top of either. */
export interface Snapshot {
  /** The project's own files and links, which leaves out what git ignores. */
  readonly paths: PathIndex;
  /** What stands at a path, ignored or not. No link is followed, in any segment: `locate` does that. */
  entry(path: string): Entry | undefined;
  /** The paths directly in a folder whose entry is one, ignored or not, in no order. */
  list(folder: string): string[];
  /** The bytes of a path whose entry is a file. Throws a `UserError` if it is unreadable or over the limit. */
  read(path: string, maxBytes: number): Promise<Uint8Array>;
  /**
   * A quicker `read` of a listed file, for searching thousands. The bytes are only good until the next call. Undefined
   * for a file that is too large or cannot be read, and for a link.
   */
  peek?(path: string, maxBytes: number): Uint8Array | undefined;
  /** The snapshot that this one took an unchanged file from. What was read and parsed there serves here too. */
  originOf?(path: string): Snapshot | undefined;
  /** For a file of any size. `streamOf` stands in where there is none. */
  stream?(path: string): Content | undefined;
  /** When a file was last written, in milliseconds. Only the disk knows. */
  timeOf?(path: string): number | undefined;
  /** The id that git gives the content of a file, where that is known without reading it. */
  idOf?(path: string): string | undefined;
  /**
   * Stands for the content of a listed file without reading it: two files with one version have the same bytes. Ask
   * before reading. Undefined where that cannot be told, as just after a change.
   */
  versionOf?(path: string): string | undefined;
  /** The permission bits of a path whose entry is a file. Undefined where files have none, as on Windows. */
  modeOf(path: string): number | undefined;
}

/** The bytes of a path whose entry is a file, without holding them all where that can be avoided. */
export async function streamOf(snapshot: Snapshot, path: string): Promise<Content> {
  return snapshot.stream?.(path) ?? contentOf(await snapshot.read(path, Number.POSITIVE_INFINITY));
}

export function fileTooLarge(path: string, size: number, maxBytes: number): UserError {
  return new UserError(`${path} has ${size} bytes, over the limit of ${maxBytes}.`, {
    code: 'file-too-large',
    hint: 'Raise "limits.maxFileBytes" in harness-gc.json, or add the file to "ignore".',
  });
}
