import type { CheckOptions } from '../../../engine/check.ts';
import { keptAnswer, keptCheck, type Presentation } from '../../../engine/kept/kept-check.ts';
import type { Facts } from '../../../features/skills/index.ts';
import type { Rule } from '../../../formats/harness-md/rules.ts';
import type { Session } from './session.ts';

/** The briefing that a session's end prepares should still serve after a weekend. */
const DAYS = 4;

/** All that a session's start needs from the files. It is kept like the report of a check. */
export interface Briefing {
  root: string;
  facts: Facts;
  mayArchive: boolean;
  /** There is a reflection log to consolidate, or old sessions may be swept. */
  hasWorkAtEnd: boolean;
  /** Proven stale instructions in the files that this host has loaded, one line each. */
  warnings: string[];
  /** The same for what a review found untrue, or whose witness broke. */
  doubts: string[];
  /** How many more the project has accepted or silenced in those files. */
  setAside: string[];
  /** Those that nothing runs on a schedule. */
  rules: Pick<Rule, 'name' | 'key' | 'isEnabled' | 'frequency' | 'enforcement'>[];
}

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
