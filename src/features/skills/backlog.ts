// What there is to read of transcripts. The readers, with their parser of the shell, are not loaded for this.

import type { UserError } from '../../core/errors.ts';
import { listTranscripts, type Transcript } from '../../formats/transcripts/files.ts';
import type { EvidenceLog } from './evidence-log.ts';

export interface Backlog {
  transcripts: Transcript[];
  bytes: number;
  /** Folders that could not be listed. */
  unreadable: string[];
}

export interface Intake {
  unread: string[];
  /** Why the counts could not be kept. */
  unsaved?: UserError;
}

/** The transcripts that have changed since they were read. */
export function backlogOf(log: EvidenceLog, env: NodeJS.ProcessEnv): Backlog {
  const unreadable: string[] = [];
  const transcripts = listTranscripts(env, unreadable).filter(
    ({ key, size, mtimeMs }) => log.cursors.get(key)?.size !== size || log.cursors.get(key)?.mtimeMs !== mtimeMs,
  );
  const readable = transcripts.filter(({ file }) => !file.endsWith('.zst') || unpacker());
  return {
    transcripts,
    unreadable,
    bytes: readable.reduce((sum, { key, size }) => sum + Math.abs(size - (log.cursors.get(key)?.offset ?? 0)), 0),
  };
}

export function lossNotes(intake: Intake | undefined): string[] {
  const why = intake?.unsaved?.message.replace(/ No files.*/, '');
  return why ? [`The counts were not kept, and will end with their transcripts. ${why}`] : [];
}

/** Node 22 has one. */
export function unpacker(): ((bytes: Buffer, options: object) => Buffer) | undefined {
  return Reflect.get(process.getBuiltinModule('node:zlib'), 'zstdDecompressSync');
}
