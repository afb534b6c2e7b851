import { type Operation, PROJECT } from '../../../../core/plan/plan.ts';
import { listFolder } from '../../../../core/snapshot/locate.ts';
import { streamOf } from '../../../../core/snapshot/snapshot.ts';
import { Cuts, type LogLine, readLog, valueOfLine } from '../../../../core/text/log-lines.ts';
import { sizeOf } from '../../../../core/text/phrases.ts';
import { attempt } from '../../format/collections.ts';
import { isRecordWith } from '../../format/records.ts';
import type { Draft } from '../draft.ts';

export interface Compaction {
  files: { file: string; junk_count: number; survivor_count: number; bytes_reclaimable: number; deleted: boolean }[];
  total_junk: number;
  total_survivors: number;
  total_bytes_reclaimable: number;
  files_deleted: number;
}

type Tally = Compaction['files'][number];
const MARK = Buffer.from('"Archive: ');

/** An old archiver's own summary set off the next archiving, which left millions of those summaries. */
function isJunk(line: Pick<LogLine, 'buffer' | 'from' | 'to'>): boolean {
  const value = line.buffer.subarray(line.from, line.to).includes(MARK) ? valueOfLine(line) : undefined;
  return (
    isRecordWith(value, ['summary', 'detail']) &&
    value.entry_type === 'finding' &&
    value.scope === 'project' &&
    value.agent_id === 'main' &&
    /^Archive: \d+ entries archived$/.test(value.summary) &&
    /^Archive summary: \d+ entries archived\./.test(value.detail) &&
    Array.isArray(value.tags) &&
    value.tags.includes('archive')
  );
}

export async function compactArchives(draft: Draft): Promise<Compaction> {
  const { snapshot } = draft.store.files;
  const onDisk = listFolder(snapshot, `${draft.store.folder}/archive`).filter(
    (path) => path.endsWith('.jsonl') && snapshot.entry(path)?.kind === 'file',
  );
  const files: Tally[] = [];
  for (const path of new Set([...onDisk, ...(draft.archived.length > 0 ? [draft.archiveFile] : [])].sort()))
    files.push(...(await compact(draft, path)));
  const sum = (count: (file: Tally) => number): number => files.reduce((total, file) => total + count(file), 0);
  const report = {
    files,
    total_junk: sum((file) => file.junk_count),
    total_survivors: sum((file) => file.survivor_count),
    total_bytes_reclaimable: sum((file) => file.bytes_reclaimable),
    files_deleted: sum((file) => Number(file.deleted)),
  };
  const touched = files.filter((file) => file.junk_count > 0);
  if (touched.length > 0) {
    await draft.post({
      summary: `Archive compaction: dropped ${report.total_junk} loop-junk entries from ${touched.length} archive file(s), reclaimed ~${sizeOf(report.total_bytes_reclaimable)}`,
      detail: touched
        .map(({ file, junk_count: junk, survivor_count: kept }) => `${file}: ${junk} dropped, ${kept} kept`)
        .join('\n'),
      tags: ['housekeeping', 'archive-compaction'],
    });
  }
  return report;
}

async function compact(draft: Draft, path: string): Promise<Tally[]> {
  const { files } = draft.store;
  const tally = { file: path, junk_count: 0, survivor_count: 0, bytes_reclaimable: 0, deleted: false };
  const survives = (line: Pick<LogLine, 'buffer' | 'from' | 'to'>): boolean => {
    const junk = isJunk(line);
    tally[junk ? 'junk_count' : 'survivor_count']++;
    if (junk) tally.bytes_reclaimable += line.to - line.from + 1;
    return !junk;
  };
  const cuts = new Cuts();
  const { value: input, failure } = await attempt(files, path, async () =>
    readLog(path, await streamOf(files.snapshot, path), (line) => {
      if (!survives(line)) cuts.add(line);
    }),
  );
  if (failure) {
    draft.damage.push({ file: path, line: 1, message: failure.message, hint: failure.hint, isWholeFile: true });
    return [];
  }
  if (path === draft.archiveFile) {
    draft.archived = draft.archived.filter((pieces) => {
      const buffer = Buffer.concat(pieces);
      return survives({ buffer, from: 0, to: buffer.length });
    });
  }
  tally.deleted = tally.junk_count > 0 && tally.survivor_count === 0 && input !== undefined;
  const operations: Operation[] = tally.deleted ? [{ op: 'remove', root: PROJECT, path }] : cuts.operationsOn(path);
  if (input && operations.length > 0) draft.others.push({ operations, premises: [], inputs: [input] });
  return [tally];
}
