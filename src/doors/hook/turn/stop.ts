// `hook stop` runs the gate on the agent's own change.

import { statsIfAny } from '../../../core/stats.ts';
import type { Presentation } from '../../../engine/kept/keep.ts';
import { keptAnswer, newAnswer } from '../../../engine/kept/kept-check.ts';
import { isMerging } from '../../../system/git/status.ts';
import { type Answer, type Session, SILENCE } from '../session/session.ts';
import { lookAt, type Seen } from './checkpoint.ts';
import { baseOf, checkpointByTime } from './own-change.ts';
import { SessionMemory } from './session-memory.ts';
import { nextCheckpoint } from './turn.ts';
import type { Verdict } from './verdict.ts';

/** The checks that find a reference which no longer holds. */
const CHECKS = [
  'documentation',
  'broken-import',
  'broken-hook',
  'broken-mcp-server',
  'broken-plugin',
  'dead-glob',
  'ignored-setting',
  'invalid-skill',
];
const MOST_NAMED = 10;
/** An answer that is ready this close to the deadline may not reach the waiting hook. */
const TIME_TO_ANSWER_MS = 500;

const AS_VERDICT: Presentation<Verdict> = { key: 'turn', load: async () => (await import('./verdict.ts')).verdictOf };

/** The hook has already looked for a kept verdict. */
export async function judgeTurn(session: Session, env: NodeJS.ProcessEnv): Promise<Answer> {
  const seen = await lookAt(session.cwd, env, true);
  return (seen && (await judge(session, env, seen, newAnswer))) ?? SILENCE;
}

/** Undefined if the checks would have to run. */
export function judgeTurnAsBefore(session: Session, env: NodeJS.ProcessEnv, seen: Seen): Promise<Answer | undefined> {
  return judge(session, env, seen, keptAnswer);
}

async function judge(
  session: Session,
  env: NodeJS.ProcessEnv,
  seen: Seen,
  check: typeof keptAnswer,
): Promise<Answer | undefined> {
  const memory = new SessionMemory(session, env);
  const kept = memory.read();
  const { git, look } = seen;
  const told = kept?.told ?? [];
  const began = kept?.time ?? (session.transcript && statsIfAny(session.transcript)?.birthtimeMs);
  const start = kept?.root === look.root ? kept : await checkpointByTime(git, look, began || undefined);
  const [base, next, isInMerge] = await Promise.all([
    baseOf(git, start, look),
    nextCheckpoint(session, seen, told),
    isMerging(git),
  ]);
  // In an unfinished merge the other side's changes would pass for the agent's. The checkpoint stays until it is over.
  if (isInMerge) return SILENCE;
  const verdict = await check({ cwd: look.root, env, base, only: CHECKS, isConfined: true }, AS_VERDICT);
  if (!verdict) return undefined;
  const untold = verdict.items.filter(({ key }) => !told.includes(key));

  // A later hook has got ahead of this one.
  if (memory.read()?.time !== kept?.time) return SILENCE;
  const isLate = Date.now() > session.deadline - TIME_TO_ANSWER_MS;
  const answer = { context: linesFor({ ...verdict, items: untold }), told: [...told, ...untold.map(({ key }) => key)] };
  if (untold.length > 0 && (session.isContinued || isLate)) {
    memory.write({ ...start, told, isOpen: true, late: isLate ? { look, ...answer } : undefined });
    return SILENCE;
  }
  // If the state folder cannot keep what was told, the agent would be stopped for it after every turn.
  const isKept = memory.write({ ...next, told: answer.told });
  return isKept && untold.length > 0 ? { ...SILENCE, context: answer.context } : SILENCE;
}

function linesFor({ items, setAside }: Verdict): string[] {
  const named = items.slice(0, MOST_NAMED).map(({ line }) => line);
  const rest = [...(items.length > named.length ? [`${items.length - named.length} more`] : []), ...setAside];
  return [
    'harness-gc: changes in this turn have made these instructions stale, and later sessions would believe them.',
    ...named,
    ...(rest.length > 0 ? [`Not listed: ${rest.join(', ')}. \`harness-gc check\` shows what is open.`] : []),
    'Bring those lines up to date. If one is still right, or someone else made the change, leave it and tell the user. This is said only once.',
  ];
}
