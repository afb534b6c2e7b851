// Claude Code and Codex share one protocol. Cursor and Copilot run the same hooks, with payloads of their own.

import fs from 'node:fs';
import { isFolder } from '../../core/stats.ts';
import { jsonOrUndefined } from '../../core/text/lenient.ts';
import { listOf, textAt, valueAt } from '../../formats/data.ts';
import { printOnce } from '../stdio.ts';
import type { Answer, Session } from './session/session.ts';

const STDIN_WAIT_MS = 400;
/** A prompt or an answer is part of the input. */
const MOST_STDIN_BYTES = 16 * 1024 * 1024;
/** The session goes to a worker on its command line. */
const LONGEST_VALUE = 4096;

export async function readSession(env: NodeJS.ProcessEnv): Promise<Omit<Session, 'event' | 'deadline'>> {
  const input = process.stdin.isTTY ? '' : await readStdin();
  const payload = jsonOrUndefined(input.trim());
  const folders = [textAt(payload, 'cwd'), listOf(valueAt(payload, 'workspace_roots'))[0], env.CLAUDE_PROJECT_DIR];
  const firstText = (...keys: string[]): string =>
    (keys.map((key) => textAt(payload, key)).find(Boolean) ?? '').slice(0, LONGEST_VALUE);
  return {
    cwd: fs.realpathSync.native(folders.filter((one) => typeof one === 'string').find(isFolder) ?? '.'),
    host: hostOf(payload),
    id: firstText('session_id', 'sessionId', 'conversation_id'),
    transcript: firstText('transcript_path', 'transcriptPath'),
    isStartup: textAt(payload, 'source') === 'startup',
    isCompaction: textAt(payload, 'source') === 'compact',
    // Input that cannot be read may have said so.
    isContinued:
      payload === undefined
        ? input.trim() !== ''
        : ['stop_hook_active', 'loop_count'].some((key) => valueAt(payload, key)),
  };
}

function hostOf(payload: unknown): Session['host'] {
  const has = (key: string): boolean => valueAt(payload, key) !== undefined;
  if (has('cursor_version')) return 'cursor';
  const isCodex =
    valueAt(payload, 'transcript_path') === null ||
    has('turn_id') ||
    /[/\\]rollout-[^/\\]*$/.test(textAt(payload, 'transcript_path'));
  return isCodex ? 'codex' : has('timestamp') ? 'copilot' : 'claude';
}

/** A host that has stopped listening is no fault of ours. */
export async function tellHost(answer: Answer, session: Session): Promise<void> {
  if (answer.context.length + answer.messages.length === 0 && !answer.hasMovedSkills) return;
  const { answerText } = await import('./answer-text.ts');
  await printOnce(answerText(answer, session)).catch(() => undefined);
}

/** A host may never close it. */
function readStdin(): Promise<string> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (): void => {
      clearTimeout(timer);
      process.stdin.destroy();
      resolve(Buffer.concat(chunks).toString());
    };
    // On a busy machine the timer can come due before input that is already waiting has been read.
    const timer = setTimeout(() => setImmediate(finish), STDIN_WAIT_MS);
    process.stdin.on('end', finish).on('error', finish);
    process.stdin.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MOST_STDIN_BYTES) chunks.push(chunk);
    });
  });
}
