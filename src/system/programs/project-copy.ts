import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { compareText, unique } from '../../core/collections.ts';
import { childOf, foldersUpFrom, parentOf } from '../../core/paths.ts';
import { locate } from '../../core/snapshot/locate.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { unlistedTree, walkWorkingTree } from '../../core/snapshot/working-tree.ts';
import type { FileChange, FileState } from '../../core/tools.ts';
import { copyFolder, link, linkPackages } from './copy-tree.ts';
import { putFile } from './scratch.ts';
import { copyUnlisted, type Unlisted } from './unlisted-files.ts';

const BATCH = 256;
const NOT_COPIED = /(?:^|\/)(?:node_modules|\.\.|\.git)(?:\/|$)/i;

interface Contents {
  /** Files that are copied even if git ignores them. */
  also?: string[];
  /** The project whose installed packages are wanted. Linking is quicker, and only for a tool that leaves them alone. */
  packages?: { root: string; by: 'link' | 'copy' };
  mostBytes?: number;
}

/** A project's files in a scratch folder, where a program can change them and harm nothing. */
export class ProjectCopy {
  private known = new Map<string, FileState>();
  /** What is in the folder, and yet no file of the project. */
  private readonly foreign = new Set<string>();

  private constructor(private readonly folder: string) {}

  static async make(
    folder: string,
    snapshot: Snapshot,
    { also = [], packages, mostBytes = Number.POSITIVE_INFINITY }: Contents,
  ): Promise<ProjectCopy> {
    const copy = new ProjectCopy(folder);
    // Copying a single file of a virtual environment would keep the whole folder from being copied later.
    const named = also.filter((path) => !path.startsWith('.venv/'));
    const paths = unique([
      ...snapshot.paths.files,
      ...named.map((path) => locate(snapshot, path)?.path ?? path),
    ]).filter((path) => !NOT_COPIED.test(path));
    const files = paths.filter((path) => snapshot.entry(path)?.kind === 'file');
    for (let from = 0; from < files.length; from += BATCH) {
      await Promise.all(
        files.slice(from, from + BATCH).map(async (path) => {
          const bytes = await snapshot.read(path, mostBytes).catch(() => undefined);
          if (bytes) putFile(folder, path, bytes, (snapshot.modeOf(path) ?? 0o644) | 0o600);
          // `make` and `find` go by the times of files.
          const time = bytes && snapshot.timeOf?.(path);
          if (time) fs.utimesSync(join(folder, path), time / 1000, time / 1000);
          if (bytes && snapshot.paths.hasFile(path))
            copy.known.set(path, stateOf('file', bytes, fs.statSync(join(folder, path))));
          else copy.foreign.add(path);
        }),
      );
    }
    for (const path of unique([...paths, ...named])) copy.addLink(snapshot, path);
    if (packages)
      copy.addPackages(
        packages,
        snapshot.paths.named('package.json').filter((path) => copy.known.has(path)),
      );
    return copy;
  }

  /** Adds what else is on disk. No change to it counts. */
  addUnlisted(root: string, snapshot: Snapshot): Unlisted {
    const isThere = (path: string): boolean =>
      snapshot.paths.hasFile(path)
        ? snapshot.entry(path)?.kind !== 'opaque'
        : this.foreign.has(path) && fs.existsSync(join(this.folder, path));
    const unlisted = copyUnlisted({ root, folder: this.folder }, snapshot.paths, isThere);
    const repositories = unlisted.copied.filter((path) => snapshot.entry(path)?.kind === 'opaque');
    for (const path of [...unlisted.files, ...repositories]) this.foreign.add(path);
    return unlisted;
  }

  /** Since it was made, or since the last call. What git would ignore does not count. */
  changes(): FileChange[] {
    const tree = walkWorkingTree(this.folder);
    const now = new Map<string, FileState>();
    const changes = unique([...this.known.keys(), ...tree.paths.files]).flatMap((path) => {
      const kind =
        !this.known.has(path) && foldersUpFrom(path).some((one) => this.foreign.has(one))
          ? undefined
          : tree.entry(path)?.kind;
      const [before, after] = [
        this.known.get(path),
        kind === 'file' || kind === 'link' ? this.read(path, kind) : undefined,
      ];
      if (after) now.set(path, { kind: after.kind, hash: after.hash, mode: after.mode });
      return before?.hash === after?.hash && before?.mode === after?.mode ? [] : { path, before, after };
    });
    this.known = now;
    return changes.sort((a, b) => compareText(a.path, b.path));
  }

  /** Files with content that a program has made, and that `changes` leaves out. Call that first. */
  ignoredFiles(): string[] {
    const tree = unlistedTree(this.folder);
    const paths = tree.list('');
    for (const path of paths) {
      if (tree.entry(path)?.kind === 'folder' && !this.foreign.has(path) && !NOT_COPIED.test(path))
        paths.push(...tree.list(path));
    }
    return paths
      .filter(
        (path) =>
          tree.entry(path)?.kind === 'file' &&
          !this.known.has(path) &&
          !this.foreign.has(path) &&
          fs.statSync(join(this.folder, path)).size > 0,
      )
      .sort();
  }

  private read(path: string, kind: FileState['kind']): NonNullable<FileChange['after']> {
    const file = join(this.folder, path);
    const bytes = kind === 'link' ? fs.readlinkSync(file, 'buffer') : fs.readFileSync(file);
    return { ...stateOf(kind, bytes, fs.lstatSync(file)), bytes };
  }

  /** A link that leads out of the project is left out, since a program might write through it. */
  private addLink(snapshot: Snapshot, path: string): void {
    const entry = snapshot.entry(path);
    if (entry?.kind !== 'link' || NOT_COPIED.test(path)) return;
    const found = locate(snapshot, path);
    const place = join(this.folder, path);
    try {
      if (found && found.kind !== 'unknown') {
        fs.mkdirSync(dirname(place), { recursive: true });
        fs.symlinkSync(entry.target, place);
        if (snapshot.paths.hasFile(path)) return void this.known.set(path, this.read(path, 'link'));
      }
    } catch {
      // Windows lets few users make links.
    }
    this.foreign.add(path);
  }

  private addPackages({ root, by }: NonNullable<Contents['packages']>, manifests: string[]): void {
    for (const path of unique([
      'node_modules',
      '.venv',
      ...manifests.map((one) => childOf(parentOf(one), 'node_modules')),
    ])) {
      if (!fs.existsSync(join(root, path)) || fs.lstatSync(join(this.folder, path), { throwIfNoEntry: false }))
        continue;
      const tree = { root: fs.realpathSync(join(root, path)), folder: join(this.folder, path) };
      if (by === 'copy') copyFolder(tree, { root, folder: this.folder });
      else if (path === '.venv') link(tree.root, tree.folder);
      else linkPackages(tree, { root, folder: this.folder });
      this.foreign.add(path);
    }
  }
}

function stateOf(kind: FileState['kind'], bytes: Uint8Array, { mode }: fs.Stats): FileState {
  return { kind, hash: createHash('sha1').update(kind).update(bytes).digest('base64'), mode: mode & 0o777 };
}
