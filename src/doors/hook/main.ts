// A host's hook. Exit code 2 would block the agent and any other would show an error, so it always ends with 0.

import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../../core/errors.ts';
import { connectFeatures } from '../extensions.ts';
import { answerText, readSession } from './protocol.ts';
import { type Answer, complaintOf, type Session } from './session/session.ts';
import { quickStart } from './session/start.ts';
import { askWorker, serveAsWorker, WORKER_FLAG } from './worker.ts';

/** Claude Code gives all the hooks of a session's end 1.5 s together. */
const DEADLINE_MS = { 'session-start': 5000, 'session-end': 1200 };

async function main(args: string[]): Promise<void> {
  connectFeatures();
  if (args.includes(WORKER_FLAG)) return serveAsWorker();
  const options = { C: { type: 'string', short: 'C' }, now: { type: 'string' }, format: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ args, options, strict: false, allowPositionals: true });
  const event = positionals[1]?.replace(/^session[-_]?/i, 'session-').toLowerCase();
  if (event !== 'session-start' && event !== 'session-end') {
    process.stderr.write('harness-gc hook takes session-start or session-end. Nothing was done.\n');
    return;
  }
  if (typeof values.now === 'string' && !/^\d{4}-\d\d-\d\d/.test(values.now)) {
    process.stderr.write(`--now "${values.now}" is not an ISO time, such as 2026-03-02. Nothing was done.\n`);
    return;
  }
  // Counted from now and not from the start of the process, which for a new plugin includes its build.
  const deadline = Date.now() + DEADLINE_MS[event];
  const { isClaude, ...told } = await readSession(process.env);
  const session: Session = {
    ...told,
    ...(typeof values.C === 'string' && { cwd: resolve(values.C) }),
    event,
    now: Date.parse(String(values.now)) || undefined,
    deadline,
  };
  const answer = await answerTo(session).catch(complaintOf);
  process.stdout.write(answerText(answer, isClaude));
}

async function answerTo(session: Session): Promise<Answer> {
  return (session.event === 'session-start' ? quickStart(session, process.env) : undefined) ?? askWorker(session);
}

// A host that has stopped listening is no fault of ours.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
void main(process.argv.slice(2)).catch((error: unknown) => process.stderr.write(`harness-gc: ${messageOf(error)}\n`));
