import { unique } from '../collections.ts';
import { contentOf } from '../content.ts';
import { PathIndex } from './path-index.ts';
import { fileTooLarge, type Snapshot } from './snapshot.ts';

/** The bytes that files would have if an editor saved them, by their paths behind any link. */
export type Unsaved = ReadonlyMap<string, Uint8Array>;

/** The working tree as saving would leave it. A file that is not on disk yet joins the project's own. */
export function withUnsaved(base: Snapshot, unsaved: Unsaved | undefined): Snapshot {
  if (!unsaved?.size) return base;
  const added = new PathIndex([...unsaved.keys()].filter((path) => !base.entry(path)));
  const { peek } = base;
  return {
    ...base,
    paths: added.files.length === 0 ? base.paths : new PathIndex([...base.paths.files, ...added.files]),
    entry: (path) =>
      base.entry(path) ?? (added.has(path) ? { kind: added.hasFile(path) ? 'file' : 'folder' } : undefined),
    list: (folder) => unique([...base.list(folder), ...added.children(folder)]),
    async read(path, maxBytes) {
      const bytes = unsaved.get(path);
      if (bytes && bytes.length > maxBytes) throw fileTooLarge(path, bytes.length, maxBytes);
      return bytes ?? base.read(path, maxBytes);
    },
    peek:
      peek &&
      ((path, maxBytes) => {
        const bytes = unsaved.get(path);
        return bytes ? (bytes.length > maxBytes ? undefined : bytes) : peek(path, maxBytes);
      }),
    versionOf: (path) => (unsaved.has(path) ? undefined : base.versionOf?.(path)),
    stream(path) {
      const bytes = unsaved.get(path);
      return bytes ? contentOf(bytes) : base.stream?.(path);
    },
  };
}
