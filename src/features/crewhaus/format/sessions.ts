import type { Files } from '../../../core/check.ts';
import { childOf, nameOf, parentOf } from '../../../core/paths.ts';
import { listFolder, locate } from '../../../core/snapshot/locate.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { ANCHOR } from './audit.ts';
import { dayOf, inState, textIfAny } from './layout.ts';

const ENDINGS = ['.json', '.jsonl', '.events.jsonl'];
const SESSION_FILE = /^(sess_[0-9a-f]{16})\.(?:json|jsonl|events\.jsonl)$/;

export interface StoredSession {
  id: string;
  /** All that goes with it, a folder after what it holds. */
  paths: string[];
  /** What would be a part of it, if it appeared. */
  absent: string[];
  /** When the newest of its files was written. */
  time: number;
}

export interface Skipped {
  path: string;
  reason: string;
}

export interface Inventory {
  sessions: StoredSession[];
  auditDays: { day: string; path: string }[];
  skipped: Skipped[];
}

export function inventoryOf(snapshot: Snapshot, harness: string): Inventory {
  const inventory: Inventory = { sessions: [], auditDays: [], skipped: [] };
  const skip = (path: string, reason: string): number => inventory.skipped.push({ path, reason });
  const folder = inState(harness, 'sessions');
  // What a link leads to may be another harness's, under other pins.
  const isLinked = snapshot.entry(folder)?.kind === 'link' || locate(snapshot, folder)?.kind === 'unknown';
  if (isLinked) skip(folder, 'it is a link, or lies behind one, so its sessions were not looked at');
  for (const path of isLinked ? [] : listFolder(snapshot, folder)) {
    const id = SESSION_FILE.exec(nameOf(path))?.[1];
    if (id !== undefined && id === inventory.sessions.at(-1)?.id) continue;
    // `join` makes one piece of text, where `+` would keep the parts as well.
    const own = ENDINGS.map((ending) => [parentOf(path), '/', id, ending].join(''));
    const paths = id === undefined ? [] : own.filter((one) => snapshot.entry(one));
    if (id === undefined)
      skip(path, path.endsWith('/approvals.jsonl') ? 'it serves all sessions' : 'it is no file of a session');
    else if (paths[0] !== own[0]) skip(path, "its session is gone, and it still holds that session's text");
    else if (paths.some((one) => snapshot.entry(one)?.kind !== 'file'))
      skip(path, 'its session has a link or a folder');
    else if (path === own[0])
      inventory.sessions.push({
        id,
        // Copies, since `filter` leaves room for 17 items in each.
        paths: paths.slice(),
        absent: own.filter((one) => !paths.includes(one)).slice(),
        time: newest(snapshot, paths),
      });
  }
  for (const path of listFolder(snapshot, inState(harness, 'audit'))) {
    const day = /^(\d{4}-\d\d-\d\d)\.jsonl$/.exec(nameOf(path))?.[1] ?? '';
    if (Date.parse(day) >= 0 && dayOf(Date.parse(day)) === day) inventory.auditDays.push({ day, path });
    else if (nameOf(path) !== ANCHOR) skip(path, 'it is no day of the audit log');
  }
  return inventory;
}

/** A file whose time cannot be read has no age. */
export function newest(snapshot: Snapshot, files: string[]): number {
  return files.reduce((latest, file) => Math.max(latest, snapshot.timeOf?.(file) ?? Number.MAX_SAFE_INTEGER), 0);
}

/** Where CrewHaus has been told to keep the sessions instead. */
export async function movedSessions(
  files: Files,
  harness: string,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const dotEnv = await textIfAny(files, childOf(harness, '.env')).catch(() => undefined);
  const written = /^[ \t]*(?:export +)?CREWHAUS_SESSION_DIR *= *["']?([^"'\n#]*)/m.exec(dotEnv?.text ?? '')?.[1];
  const folder = env.CREWHAUS_SESSION_DIR || written?.trim();
  return folder && !/^(?:\.\/)?\.crewhaus\/sessions\/?$/.test(folder) ? folder : undefined;
}
