import type { CheckOptions } from '../../../engine/check.ts';
import type { Presentation } from '../../../engine/kept/keep.ts';
import { keptAnswer, keptCheck } from '../../../engine/kept/kept-check.ts';
import type { Briefing } from './briefing.ts';
import type { Session } from './session.ts';

/** The briefing that a session's end prepares should still serve after a weekend. */
const DAYS = 4;

/** Undefined if the project would have to be checked. */
export function keptBriefing(session: Session, env: NodeJS.ProcessEnv): Promise<Briefing | undefined> {
  return keptAnswer(...checkFor(session, env));
}

export function briefingFor(session: Session, env: NodeJS.ProcessEnv): Promise<Briefing> {
  return keptCheck(...checkFor(session, env));
}

function checkFor(session: Session, env: NodeJS.ProcessEnv): [CheckOptions, Presentation<Briefing>] {
  const { cwd, host, now } = session;
  const load: Presentation<Briefing>['load'] = async (watched) => {
    const { briefingOf } = await import('./make-briefing.ts');
    return (examined) => briefingOf(examined, session, watched.env ?? env);
  };
  return [
    { cwd, env, now: now ? new Date(now) : undefined, user: true, only: ['documentation', 'broken-import'] },
    { key: ['briefing', host], days: DAYS, load },
  ];
}
