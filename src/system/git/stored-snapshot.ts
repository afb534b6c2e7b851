import { hash } from 'node:crypto';
import { UserError } from '../../core/errors.ts';
import { noteAsked, noteNamed } from '../../core/recording.ts';
import { PathIndex } from '../../core/snapshot/path-index.ts';
import { type Entry, fileTooLarge, type Snapshot } from '../../core/snapshot/snapshot.ts';
import { type Git, PLAIN_DIFF, records } from './git.ts';
import { blobReader } from './objects.ts';

const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';

interface Stored {
  mode: string;
  id: string | undefined;
  /** The content, if git does not have it. */
  bytes?: Uint8Array;
}

/** Files that differ from a commit. Undefined stands for one that is deleted. */
export type Edits = ReadonlyMap<string, Uint8Array | undefined>;

/** Without a commit, it holds only the edits. */
export async function commitSnapshot(git: Git, commit: string | undefined, edits?: Edits): Promise<Snapshot> {
  const hint = 'harness-gc never fetches. Use a clone without --filter=tree:0, or look for damage with `git fsck`.';
  const stored =
    commit === undefined
      ? new Map<string, Stored>()
      : entriesIn(await git.output(['ls-tree', '-r', '-z', '--full-tree', commit], { hint }), 2);
  for (const [path, bytes] of edits ?? []) {
    if (bytes)
      stored.set(path, { mode: stored.get(path)?.mode === '100755' ? '100755' : '100644', id: undefined, bytes });
    else stored.delete(path);
  }
  return storedSnapshot(git, stored);
}

/** What the next commit would hold. `env` is that of `givenIndex`. */
export async function stagedSnapshot(git: Git, env: NodeJS.ProcessEnv): Promise<Snapshot> {
  const stored = entriesIn(await git.output(['ls-files', '-z', '--stage'], { env }), 1);
  for (const path of await onlyAnnounced(git, stored, env)) stored.delete(path);
  return storedSnapshot(git, stored);
}

/** `git add -N` lists a file as an empty one, and a commit leaves it out. */
async function onlyAnnounced(git: Git, stored: Map<string, Stored>, env: NodeJS.ProcessEnv): Promise<string[]> {
  const [first] = stored.values();
  const emptyId = (type: string): string => hash(first?.id?.length === 64 ? 'sha256' : 'sha1', `${type} 0\0`);
  const emptyBlob = emptyId('blob');
  const empty = [...stored].filter(([, { id }]) => id === emptyBlob);
  if (empty.length === 0) return [];
  const args = ['diff-index', ...PLAIN_DIFF, '--cached', '--ita-invisible-in-index', '--name-only', emptyId('tree')];
  const staged = new Set(records(await git.output(args, { env })));
  return empty.map(([path]) => path).filter((path) => !staged.has(path));
}

function entriesIn(listing: Buffer, idField: number): Map<string, Stored> {
  const stored = new Map<string, Stored>();
  for (const record of records(listing)) {
    const tab = record.indexOf('\t');
    const fields = record.slice(0, tab).split(' ');
    stored.set(record.slice(tab + 1), { mode: fields[0] ?? '', id: fields[idField] ?? '' });
  }
  return stored;
}

async function storedSnapshot(git: Git, stored: Map<string, Stored>): Promise<Snapshot> {
  const readBlob = blobReader(git);
  const links = [...stored].filter(([, { mode }]) => mode === LINK_MODE);
  const targets = new Map(
    await Promise.all(links.map(async ([path, { id = '' }]) => [path, await readBlob(id)] as const)),
  );
  const paths = new PathIndex(stored.keys(), { isWatched: true });
  const idOf = (path: string): string | undefined => {
    noteNamed(path);
    return stored.get(path)?.mode === LINK_MODE ? undefined : stored.get(path)?.id;
  };

  return {
    paths,
    entry(path): Entry | undefined {
      noteAsked('at', path);
      const mode = stored.get(path)?.mode;
      if (mode === undefined) return paths.hasFolder(path) ? { kind: 'folder' } : undefined;
      if (mode !== LINK_MODE) return { kind: mode === SUBMODULE_MODE ? 'opaque' : 'file' };
      const target = targets.get(path);
      return target ? { kind: 'link', target: target.toString() } : { kind: 'opaque' };
    },
    list: (folder) => [...paths.children(folder)],
    idOf,
    versionOf: idOf,
    modeOf(path) {
      const mode = stored.get(path)?.mode;
      return mode === undefined ? undefined : Number.parseInt(mode, 8) & 0o777;
    },
    async read(path, maxBytes) {
      noteNamed(path);
      const { id, bytes: given } = stored.get(path) ?? {};
      const bytes = id === undefined ? given : await readBlob(id);
      if (!bytes) {
        throw new UserError(`The content of ${path} is not in this clone.`, {
          code: 'unreadable-file',
          hint: 'harness-gc never fetches. Use a clone without --filter, or check the working tree.',
        });
      }
      if (bytes.length > maxBytes) throw fileTooLarge(path, bytes.length, maxBytes);
      return bytes;
    },
  };
}
