import { nameOf } from '../../../core/paths.ts';
import type { TranscriptPolicy } from '../../../core/policy/policy.ts';
import { listFolder, locate } from '../../../core/snapshot/locate.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { walk } from '../../../core/snapshot/walk.ts';
import type { ObservedHost } from '../../../core/usage.ts';
import { newest, type StoredSession } from '../format/sessions.ts';
import { type Judged, judge } from './verdict.ts';

export const OBSERVED: ObservedHost[] = ['claude', 'codex'];
const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/;
const CLAUDE_SESSION = new RegExp(`/(?:${UUID.source}|agent-[0-9a-f]+)\\.jsonl$`);

/** Of all projects. The snapshot must have the user's home. */
export function transcriptsOf(snapshot: Snapshot, host: ObservedHost): StoredSession[] {
  const isFile = (path: string): boolean => snapshot.entry(path)?.kind === 'file';
  const all = (folder: string): string[] => walk(snapshot, locate(snapshot, folder)?.path ?? folder);
  const sessionOf = (file: string, folder?: string): StoredSession => {
    const inner = folder === undefined ? [] : walk(snapshot, folder).reverse();
    const name = nameOf(file).replace(/\.jsonl(?:\.zst)?$/, '');
    const absent = folder !== undefined && inner.length === 0 ? [folder] : [];
    const paths = [...inner, file];
    return { id: UUID.exec(name)?.[0] ?? name, paths, absent, time: newest(snapshot, paths.filter(isFile)) };
  };
  if (host === 'codex') {
    return ['~/.codex/sessions', '~/.codex/archived_sessions']
      .flatMap(all)
      .filter((path) => /\/rollout-[^/]*\.jsonl(?:\.zst)?$/.test(path) && isFile(path))
      .map((file) => sessionOf(file));
  }
  // A session's subagents and tool results lie in a folder of its name.
  return listFolder(snapshot, '~/.claude/projects')
    .flatMap((project) => listFolder(snapshot, project))
    .filter((path) => CLAUDE_SESSION.test(path) && isFile(path))
    .map((file) => sessionOf(file, file.slice(0, -'.jsonl'.length)));
}

/** A host that has no limit is left out. */
export function reviewTranscripts(
  snapshot: Snapshot,
  policy: TranscriptPolicy,
  now: number,
  before?: number,
): Judged[] {
  return OBSERVED.flatMap((host) => {
    const limit = policy[host];
    if (!limit) return [];
    const sessions = transcriptsOf(snapshot, host);
    const pins = new Set(policy.pins?.flatMap((pin) => sessions.filter(isPinnedBy(pin)).map(({ id }) => id)));
    return sessions.map((session) => judge(host, session, { ...limit, pins, windows: [], now, before }));
  });
}

/** People pin what they see: a whole id, the start of one, or a file's name. A pin keeps all that it could mean. */
export function isPinnedBy(pin: string): (session: StoredSession) => boolean {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');
  const wanted = plain(UUID.exec(pin.toLowerCase())?.[0] ?? pin.replace(/^.*[\\/](?=.)/, ''));
  return ({ paths }) => plain(nameOf(paths.at(-1) ?? '')).includes(wanted);
}
