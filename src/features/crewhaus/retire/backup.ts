import manifest from '../../../../package.json' with { type: 'json' };
import { groupBy } from '../../../core/collections.ts';
import { type Content, contentOf } from '../../../core/content.ts';
import { type Snapshot, streamOf } from '../../../core/snapshot/snapshot.ts';
import { walk } from '../../../core/snapshot/walk.ts';
import { prettyJson } from '../format/layout.ts';
import { type Member, tarball } from './tarball.ts';

const MANIFEST = 'backup-manifest.json';

/** What `crewhaus state restore` reads: the state's content at the top, without links, and a manifest. */
export async function backupOf(
  snapshot: Snapshot,
  state: string,
  sourceDir: string,
  now: number,
): Promise<{ content: Content; files: number }> {
  const members: Member[] = [];
  const databases: string[] = [];
  for (const own of walk(snapshot, state).slice(1)) {
    const [kind, path] = [snapshot.entry(own)?.kind, own.slice(state.length + 1)];
    if (kind === 'link' || path === MANIFEST) continue;
    const member: Member = { path, mode: snapshot.modeOf(own) ?? 0o700, time: snapshot.timeOf?.(own) ?? now };
    members.push(member);
    if (kind !== 'file') continue;
    member.file = { size: 0, content: await streamOf(snapshot, own) };
    for (const chunk of member.file.content()) {
      if (member.file.size === 0 && Buffer.from(chunk.subarray(0, 16)).toString() === 'SQLite format 3\0')
        databases.push(path);
      member.file.size += chunk.length;
    }
  }
  const files = members.filter(({ file }) => file);
  const totalOf = (some: Member[]): object => ({
    files: some.length,
    bytes: some.reduce((sum, { file }) => sum + (file?.size ?? 0), 0),
  });
  const subdirs = [...groupBy(files, ({ path }) => /^[^/]*(?=\/)/.exec(path)?.[0] ?? '.')];
  const summary = prettyJson({
    schemaVersion: 1,
    createdAt: new Date(now).toISOString(),
    sourceDir,
    crewhausVersion: `harness-gc ${manifest.version}`,
    totals: totalOf(files),
    subdirs: Object.fromEntries(subdirs.map(([name, own]) => [name, totalOf(own)])),
    // A database is copied as bytes, with its sidecars. That is whole only while nothing has it open.
    sqliteConsistent: databases.length === 0,
    sqlite: { snapshotted: [], copiedRaw: databases, foldedSidecars: [] },
  });
  const first = { path: MANIFEST, mode: 0o600, time: now, file: { size: summary.length, content: contentOf(summary) } };
  return { content: tarball([first, ...members]), files: files.length };
}
