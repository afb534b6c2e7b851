// A session's start and end in a project whose briefing still holds. Nothing here may load the checks.

import { unfinishedNotes } from '../../../core/journal/unfinished.ts';
import type { Usage } from '../../../core/usage.ts';
import { judgeSkills, recordScan, ThisUser, watchedIn } from '../../../features/skills/index.ts';
import type { Briefing } from './briefing.ts';
import { type Answer, type Session, SILENCE } from './session.ts';
import { dueForArchive, greet } from './start.ts';

const MOST_QUICK_BYTES = 32 * 1024 * 1024;

/** Undefined if there is more to do than fits in a moment. */
export function quickStart(session: Session, env: NodeJS.ProcessEnv, briefing: Briefing): Answer | undefined {
  const user = new ThisUser(briefing.root, env);
  if (user.backlog().bytes > MOST_QUICK_BYTES) return undefined;
  const { judged } = judgeSkills(briefing.facts, user.usage(watchedIn(briefing.facts)), user);
  if (briefing.mayArchive && dueForArchive(session, user, briefing.root, judged).length > 0) return undefined;
  return greet(session, user, briefing, judged);
}

/** Undefined if there is more to do than fits in a moment. */
export function quickEnd(_: Session, env: NodeJS.ProcessEnv, briefing: Briefing): Answer | undefined {
  const user = new ThisUser(briefing.root, env);
  if (briefing.hasWorkAtEnd || user.backlog().bytes > MOST_QUICK_BYTES) return undefined;
  takeInCounts(briefing, user);
  return SILENCE;
}

export function takeInCounts({ root, facts }: Briefing, user: ThisUser): Usage {
  const usage = user.usage(watchedIn(facts));
  // A skill that an unfinished run has moved would pass for gone, and for new once it is back.
  if (unfinishedNotes(root, user.env).length === 0) recordScan(facts, usage, user);
  return usage;
}
