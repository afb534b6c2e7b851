// A host's hook. Exit code 2 would block the agent and any other would show an error, so it always ends with 0.

import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { messageOf } from '../../core/errors.ts';
import { warn } from '../cli/output.ts';
import { connectFeatures } from '../extensions.ts';
import { readSession, tellHost } from './protocol.ts';
import { keptBriefing } from './session/kept-briefing.ts';
import { type Answer, complaintOf, type Session, SILENCE } from './session/session.ts';
import { SessionMemory } from './turn/session-memory.ts';
import { askWorker, serveAsWorker, WORKER_FLAG } from './worker.ts';

/** Claude Code gives all the hooks of a session's end 1.5 s together. */
const DEADLINE_MS = { 'session-start': 5000, prompt: 2000, stop: 20_000, 'session-end': 1200 };

async function main(args: string[]): Promise<void> {
  connectFeatures();
  if (args.includes(WORKER_FLAG)) return serveAsWorker();
  const options = { C: { type: 'string', short: 'C' }, now: { type: 'string' }, format: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ args, options, strict: false, allowPositionals: true });
  const event = positionals[1]?.replace(/^session[-_]?/i, 'session-').toLowerCase();
  if (event !== 'session-start' && event !== 'prompt' && event !== 'stop' && event !== 'session-end') {
    return warn('harness-gc hook takes session-start, prompt, stop or session-end. Nothing was done.\n');
  }
  if (typeof values.now === 'string' && !/^\d{4}-\d\d-\d\d/.test(values.now)) {
    return warn(`--now "${values.now}" is not an ISO time, such as 2026-03-02. Nothing was done.\n`);
  }
  // Counted from now and not from the start of the process, which for a new plugin includes its build.
  const deadline = Date.now() + DEADLINE_MS[event];
  const told = await readSession(process.env);
  const session: Session = {
    ...told,
    ...(typeof values.C === 'string' && { cwd: resolve(values.C) }),
    event,
    now: Date.parse(String(values.now)) || undefined,
    deadline,
  };
  await respondTo(session);
  // Git may still be at work in a very large repository, and nobody waits for that.
  process.exit(0);
}

async function respondTo(session: Session): Promise<unknown> {
  const { env } = process;
  // These run in every turn, where a complaint would be repeated without end.
  const quietly = <Value>(work: Promise<Value>): Promise<Value | Answer> =>
    Promise.race([work.catch(() => SILENCE), sleep(session.deadline - Date.now(), SILENCE, { ref: false })]);
  const tell = (answer: Answer): Promise<void> => tellHost(answer, session);
  switch (session.event) {
    case 'session-start':
      // The turn comes first, so that git is at work during all the rest.
      return Promise.all([
        quietly((await import('./turn/turn.ts')).beginTurn(session, env)),
        withWorkerIfNeeded(session, 'quickStart').catch(complaintOf).then(tell),
      ]);
    case 'prompt':
      return tell(await quietly((await import('./turn/turn.ts')).beginTurn(session, env)));
    case 'stop':
      return tell((await quietly(stopWithoutChecks(session))) ?? (await askWorker(session).catch(() => SILENCE)));
    default:
      new SessionMemory(session, env).forget();
      return tell(await withWorkerIfNeeded(session, 'quickEnd').catch(complaintOf));
  }
}

/** Undefined if the checks would have to run. */
async function stopWithoutChecks(session: Session): Promise<Answer | undefined> {
  const { env } = process;
  const [{ lookAt }, { quickStop }] = await Promise.all([import('./turn/checkpoint.ts'), import('./turn/turn.ts')]);
  const seen = await lookAt(session.cwd, env);
  if (!seen) return SILENCE;
  return (
    (await quickStop(session, env, seen)) ?? (await import('./turn/stop.ts')).judgeTurnAsBefore(session, env, seen)
  );
}

async function withWorkerIfNeeded(session: Session, quick: 'quickStart' | 'quickEnd'): Promise<Answer> {
  const answers = await import('./session/quick.ts');
  // Testing the briefing blocks the event loop. The pause first lets `beginTurn` give git its next command.
  if (quick === 'quickStart') await sleep(1);
  // In a very large repository, git can be too slow even to tell that nothing has changed.
  const briefing = await Promise.race([
    keptBriefing(session, process.env),
    sleep(session.deadline - Date.now(), undefined, { ref: false }),
  ]);
  return (briefing && (await answers[quick](session, process.env, briefing))) ?? askWorker(session);
}

void main(process.argv.slice(2)).catch((error: unknown) => warn(`harness-gc: ${messageOf(error)}\n`));
