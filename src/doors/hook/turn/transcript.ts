// Files also change through the person's editor, or another session. The transcript can show that the agent had no part in it.

import fs from 'node:fs';
import { statsIfAny } from '../../../core/stats.ts';
import { listOf, textAt, valueAt } from '../../../formats/data.ts';
import type { Session } from '../session/session.ts';

const MOST_BYTES = 8 * 1024 * 1024;
/** The tools of Claude Code that change no file of the project. */
const READING_TOOLS = ['Read', 'Grep', 'Glob', 'WebFetch', 'WebSearch', 'TodoWrite', 'ToolSearch', 'AskUserQuestion'];

export interface TranscriptEnd {
  path: string;
  bytes: number;
}

export function endOfTranscript({ transcript }: Session): TranscriptEnd {
  return { path: transcript, bytes: statsIfAny(transcript)?.size ?? 0 };
}

/** Whether the agent has answered since then, and called no tool that can write. False wherever that is not known. */
export async function hasOnlyRead(session: Session, since: TranscriptEnd | undefined): Promise<boolean> {
  const { path, bytes } = endOfTranscript(session);
  if (session.host !== 'claude' || since?.path !== path || bytes <= since.bytes || bytes - since.bytes > MOST_BYTES)
    return false;
  try {
    const { text } = await import('node:stream/consumers');
    const added = await text(fs.createReadStream(path, { start: since.bytes }));
    // A task in the background has ended, and its calls are in another transcript.
    if (added.includes('<task-notification>')) return false;
    const records = added.split('\n').flatMap((line): unknown[] => (line.trim() ? [JSON.parse(line)] : []));
    const blocks = records
      .filter((record) => textAt(record, 'type') === 'assistant')
      .flatMap((record) => listOf(valueAt(record, 'message', 'content')));
    const calls = blocks.filter((block) => textAt(block, 'type') === 'tool_use');
    return blocks.length > 0 && calls.every((call) => READING_TOOLS.includes(textAt(call, 'name')));
  } catch {
    return false;
  }
}
