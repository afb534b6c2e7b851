import fs from 'node:fs';
import { join, sep } from 'node:path';
import { errnoOf } from '../../core/errors.ts';
import type { ObservedHost } from '../../core/usage.ts';
import { hostFolderOf } from '../hosts/user-files.ts';

const FOLDERS = [
  ['claude', 'projects'],
  ['codex', 'sessions'],
  ['codex', 'archived_sessions'],
] as const;

export interface Transcript {
  host: ObservedHost;
  /** Stays the same when Codex archives or compresses the file. */
  key: string;
  file: string;
  /** Below the host's folder, with forward slashes. */
  path: string;
  size: number;
  mtimeMs: number;
}

/** `unreadable` gets the folders that cannot be listed. */
export function listTranscripts(env: NodeJS.ProcessEnv, unreadable: string[] = []): Transcript[] {
  const found: Transcript[] = [];
  /** `above` holds the real folders on the way here, so that a loop of links ends. */
  function visit(host: ObservedHost, top: string, folder: string, above: string[]): void {
    try {
      const real = fs.realpathSync.native(join(top, folder));
      if (above.some((one) => join(one, sep).startsWith(join(real, sep)))) return;
      for (const entry of fs.readdirSync(join(top, folder), { withFileTypes: true })) {
        const path = `${folder}/${entry.name}`;
        if (/\.jsonl(?:\.zst)?$/.test(entry.name)) {
          const file = join(top, path);
          const stats = fs.statSync(file, { throwIfNoEntry: false });
          const key = host === 'codex' ? entry.name.replace(/\.zst$/, '') : path;
          if (stats?.isFile()) found.push({ host, key, file, path, size: stats.size, mtimeMs: stats.mtimeMs });
        } else if (
          (entry.isDirectory() || entry.isSymbolicLink()) &&
          !['memory', 'tool-results'].includes(entry.name)
        ) {
          visit(host, top, path, [...above, real]);
        }
      }
    } catch (error) {
      if (!['ENOENT', 'ENOTDIR'].includes(errnoOf(error) ?? '')) unreadable.push(join(top, folder));
    }
  }
  for (const [host, folder] of FOLDERS) visit(host, hostFolderOf(`~/.${host}`, env), folder, []);
  return found;
}
