// The slow side of the hooks: whatever reads the project, or changes it.

import { reachesHome } from '../../../core/snapshot/home.ts';
import { listed } from '../../../core/text/phrases.ts';
import { executePlan } from '../../../engine/apply.ts';
import {
  archivePlan,
  archiveSummary,
  forgiveArchived,
  type Judged,
  judgeSkills,
  openSkillReport,
  type SkillReport,
  ThisUser,
  takeInCounts,
} from '../../../features/skills/index.ts';
import { homeOf } from '../../../formats/hosts/user-files.ts';
import { below } from '../../../system/machine.ts';
import type { Briefing } from './briefing.ts';
import { consolidateSession } from './end.ts';
import { HookMemory } from './hook-memory.ts';
import { briefingFor } from './kept-briefing.ts';
import { despiteOtherSessions } from './other-sessions.ts';
import { type Answer, complaintOf, type Session, SILENCE } from './session.ts';
import { dueForArchive, greet } from './start.ts';

/** The host has listed its skills by the time that a late hook could move one. */
const TIME_TO_ARCHIVE_MS = 1000;

export async function handleSession(session: Session, env: NodeJS.ProcessEnv): Promise<Answer> {
  if (below(session.cwd, homeOf(env)) !== undefined) {
    // The home folder is no project, and far too large to be walked like one.
    new ThisUser(session.cwd, env).usage([]);
    return SILENCE;
  }
  if (session.event === 'session-start') return start(session, env);
  const answer = await consolidateSession(session, env).catch(complaintOf);
  // The next session most likely starts on the files as they are now.
  await reviewed(session, env).catch(() => undefined);
  return answer;
}

interface Reviewed {
  briefing: Briefing;
  user: ThisUser;
  judged: Judged[];
}

/** Takes in the new counts, and judges the skills by them. */
async function reviewed(session: Session, env: NodeJS.ProcessEnv): Promise<Reviewed> {
  const briefing = await briefingFor(session, env);
  const user = new ThisUser(briefing.root, env);
  return {
    briefing,
    user,
    judged: judgeSkills(briefing.facts, takeInCounts(briefing.root, briefing.facts, user), user).judged,
  };
}

async function start(session: Session, env: NodeJS.ProcessEnv): Promise<Answer> {
  let { briefing, user, judged } = await reviewed(session, env);
  const { root } = briefing;
  const mayArchive = briefing.mayArchive && Date.now() < session.deadline - TIME_TO_ARCHIVE_MS;
  const due = mayArchive ? dueForArchive(session, user, root, judged) : [];
  if (due.length > 0) {
    const told = await despiteOtherSessions({ root, env, writes: true }, async () => {
      const report = await openSkillReport({ cwd: root, env, now: session.now ? new Date(session.now) : undefined });
      return archive(report, dueForArchive(session, report.user, root, report.judged), env);
    }).catch((error: unknown) => {
      const names = listed(due.map(({ skill }) => skill.name));
      return complaintOf(error).messages.map((message) => `${names} could not be archived. ${message}`);
    });
    new HookMemory(env, root).keepForLater(told ?? []);
    ({ briefing, user, judged } = await reviewed(session, env));
  }
  // Past the deadline nobody reads the answer, so its messages must not be recorded as told.
  if (Date.now() >= session.deadline) return SILENCE;
  return { ...greet(session, user, briefing, judged), hasMovedSkills: due.length > 0 };
}

/** Returns what to tell the person. */
async function archive(
  skillReport: SkillReport,
  due: SkillReport['judged'],
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const skills = due.map(({ skill }) => skill);
  if (skills[0] === undefined) return [];
  const plan = await archivePlan(skillReport, skills);
  const summary = archiveSummary(due);
  const label = { command: 'hook session-start', summary, byHook: true };
  await executePlan({ root: skillReport.project.root, env, plan, user: reachesHome(plan), ...label });
  forgiveArchived(skillReport, due);
  return [`${summary}. To bring one back: harness-gc skills restore ${skills[0].name}`];
}
