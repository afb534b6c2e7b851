// What a session is told at its start. Nothing here may load the checks.

import { deadRunNotes } from '../../../core/journal/unfinished.ts';
import { lazy } from '../../../core/memo.ts';
import { StateStore } from '../../../core/state.ts';
import { amount } from '../../../core/text/phrases.ts';
import { isRuleDue, RuleMemory } from '../../../features/rules/index.ts';
import {
  indexLines,
  isArchivable,
  isShared,
  type Judged,
  type LoggedUser,
  lossNotes,
  mayBeHeldUnseen,
  shouldGo,
} from '../../../features/skills/index.ts';
import type { Briefing } from './briefing.ts';
import { HookMemory } from './hook-memory.ts';
import type { Answer, Session } from './session.ts';

const MOST_NAMED = 5;

/** A committed skill is left alone, since teammates may use it. The first session in a project only reports. */
export function dueForArchive({ isStartup }: Session, user: LoggedUser, root: string, judged: Judged[]): Judged[] {
  const due = judged.filter((one) => isArchivable(one) && !one.skill.isCommitted);
  if (!isStartup || due.length === 0 || !new HookMemory(user.env, root).read().hasStarted) return [];
  const usage = lazy(() => user.usage([]));
  return due.filter(({ skill }) => skill.layer === 'project' || !mayBeHeldUnseen(skill, usage(), user));
}

export function greet(session: Session, { env, intake }: LoggedUser, briefing: Briefing, judged: Judged[]): Answer {
  const { root, facts, warnings, doubts, setAside } = briefing;
  const index = facts.hasAutoHarness ? [] : indexLines(facts);
  const context = [
    ...section('harness-gc proved these instructions stale. Do not rely on them, and tell the user:', warnings),
    ...section('The code no longer bears out these reviewed statements. Check each before you rely on it:', doubts),
    ...(warnings.length + doubts.length > 0 && setAside.length > 0 ? [`Not listed: ${setAside.join(', ')}.`] : []),
    ...section(
      'These rules of HARNESS.md are overdue. `harness-gc run --due` runs them, if the user wishes:',
      overdueRules(session, env, briefing),
    ),
    ...(index.length > 0 ? ['Learned skills, by category:', ...index] : []),
  ];
  return {
    context,
    messages: session.isStartup
      ? [...messagesFor(new HookMemory(env, root), judged), ...lossNotes(intake), ...deadRunNotes(root, env)]
      : [],
  };
}

function messagesFor(memory: HookMemory, judged: Judged[]): string[] {
  const { news, toldSkills } = memory.read();
  const lost = judged.filter(shouldGo);
  const namesOf = (some: Judged[]): string[] => some.map(({ skill }) => skill.name);
  const isNew = namesOf(lost).some((name) => !toldSkills.split('\n').includes(name));
  const isKept = memory.update({ hasStarted: true, news: [], toldSkills: namesOf(lost).join('\n') });
  // If we cannot record that a message was told, it would be repeated at every start.
  if (!isNew || !isKept) return news;
  const report = (some: Judged[], what: string): string[] => {
    const names = `${namesOf(some).slice(0, MOST_NAMED).join(', ')}${some.length > MOST_NAMED ? ', …' : ''}`;
    return some.length > 0 ? [`${amount(some.length, 'skill')} ${what}: ${names}. See \`harness-gc skills\`.`] : [];
  };
  return [
    ...news,
    ...report(
      lost.filter((one) => !isShared(one)),
      'had a fair trial, and went unused or nearly so',
    ),
    ...report(lost.filter(isShared), 'that teammates may use went unused or nearly so on this machine'),
  ];
}

function overdueRules({ now }: Session, env: NodeJS.ProcessEnv, { root, rules }: Briefing): string[] {
  const memory = new RuleMemory(StateStore.open(env), root);
  return rules.flatMap((rule) => {
    const last = memory.lastRunOf(rule.key);
    // To run a rule again that cannot run here would change nothing.
    if (last?.status === 'skipped' || !isRuleDue(rule, last, new Date(now ?? Date.now()), false)) return [];
    return `${rule.name} (${rule.frequency}, ${last?.time ? `last run on ${last.time.slice(0, 10)}` : 'never run here'})`;
  });
}

function section(heading: string, items: string[]): string[] {
  const rest = items.length > MOST_NAMED ? [`and ${items.length - MOST_NAMED} more`] : [];
  return items.length > 0 ? [heading, ...[...items.slice(0, MOST_NAMED), ...rest].map((item) => `- ${item}`)] : [];
}
