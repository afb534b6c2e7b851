// A session's start and end in a project whose briefing still holds. Nothing here may load the checks.

import { judgeSkills, LoggedUser, takeInCounts, watchedIn } from '../../../features/skills/index.ts';
import type { Briefing } from './briefing.ts';
import { type Answer, type Session, SILENCE } from './session.ts';
import { dueForArchive, greet } from './start.ts';

const MOST_QUICK_BYTES = 32 * 1024 * 1024;

/** Undefined if there is more to do than fits in a moment. */
export async function quickStart(
  session: Session,
  env: NodeJS.ProcessEnv,
  briefing: Briefing,
): Promise<Answer | undefined> {
  const user = await caughtUp(briefing, env);
  if (!user) return undefined;
  const { judged } = judgeSkills(briefing.facts, user.usage([]), user);
  if (briefing.mayArchive && dueForArchive(session, user, briefing.root, judged).length > 0) return undefined;
  return greet(session, user, briefing, judged);
}

/** Undefined if there is more to do than fits in a moment. */
export async function quickEnd(_: Session, env: NodeJS.ProcessEnv, briefing: Briefing): Promise<Answer | undefined> {
  const user = briefing.hasWorkAtEnd ? undefined : await caughtUp(briefing, env);
  if (user) takeInCounts(briefing.root, briefing.facts, user);
  return user && SILENCE;
}

async function caughtUp({ root, facts }: Briefing, env: NodeJS.ProcessEnv): Promise<LoggedUser | undefined> {
  const user = new LoggedUser(root, env);
  if (user.backlog().bytes > MOST_QUICK_BYTES) return undefined;
  await user.catchUp(watchedIn(facts));
  return user;
}
