// The quick side of a turn's hooks. Nothing here may load the checks.

import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, type Session, SILENCE } from '../session/session.ts';
import { type Checkpoint, checkpointAt, isUnchanged, lookAt, type Seen, timeOnly } from './checkpoint.ts';
import { SessionMemory } from './session-memory.ts';
import { endOfTranscript, hasOnlyRead } from './transcript.ts';

const TIME_TO_WRITE_MS = 100;

/** At a session's start and at each prompt: what has changed up to here is the person's work. */
export async function beginTurn(session: Session, env: NodeJS.ProcessEnv): Promise<Answer> {
  const memory = new SessionMemory(session, env);
  const kept = memory.read();
  const isPrompt = session.event === 'prompt';
  // A prompt can come in the middle of a turn or after an interrupted one, and a compaction at any time.
  const isUnderWay = isPrompt ? kept?.isOpen && !(await hasOnlyRead(session, kept.transcript)) : session.isCompaction;
  if (kept && isUnderWay) {
    const seen = isPrompt && kept.late ? await lookAt(session.cwd, env) : undefined;
    return (seen && (await lateAnswer(session, memory, kept, seen))) ?? SILENCE;
  }
  const [began, told] = [Date.now(), kept?.told ?? []];
  const checkpoint = await Promise.race([
    lookAt(session.cwd, env, true).then((seen) => seen && nextCheckpoint(session, seen, told)),
    // In a very large repository git is too slow, and the last checkpoint would count the person's edits since.
    sleep(session.deadline - TIME_TO_WRITE_MS - began, undefined, { ref: false }),
  ]);
  memory.write(checkpoint ?? { ...timeOnly(began, told), transcript: endOfTranscript(session) });
  return SILENCE;
}

/** Undefined if there is a change to judge. Most turns change nothing, and end here. */
export async function quickStop(session: Session, env: NodeJS.ProcessEnv, seen: Seen): Promise<Answer | undefined> {
  const memory = new SessionMemory(session, env);
  const kept = memory.read();
  if (!kept) return undefined;
  if (isUnchanged(kept, seen.look)) {
    if (kept.isOpen) memory.write({ ...kept, isOpen: false });
    return SILENCE;
  }
  if (await hasOnlyRead(session, kept.transcript)) {
    memory.write(await nextCheckpoint(session, seen, kept.told));
    return SILENCE;
  }
  return session.isContinued ? undefined : lateAnswer(session, memory, kept, seen);
}

async function lateAnswer(
  session: Session,
  memory: SessionMemory,
  { late }: Checkpoint,
  seen: Seen,
): Promise<Answer | undefined> {
  if (!late || !isUnchanged(late.look, seen.look)) return undefined;
  const isKept = memory.write(await nextCheckpoint(session, seen, late.told));
  return isKept ? { ...SILENCE, context: late.context } : SILENCE;
}

export async function nextCheckpoint(session: Session, { git, look }: Seen, told: string[]): Promise<Checkpoint> {
  const transcript = endOfTranscript(session);
  return { ...(await checkpointAt(git, look, told)), transcript, isOpen: session.event === 'prompt' };
}
