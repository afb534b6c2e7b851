import { redact } from '../../../core/secrets/redact.ts';
import { amount } from '../../../core/text/phrases.ts';
import { executePlan } from '../../../engine/apply.ts';
import type { Examination } from '../../../engine/examine.ts';
import { proposeFor } from '../../../engine/fix.ts';
import { keptCheck } from '../../../engine/kept/kept-check.ts';
import { loadSweep, openLocation } from '../../../features/crewhaus/index.ts';
import { consolidationChecks } from '../../../features/memory/index.ts';
import { HookMemory } from './hook-memory.ts';
import { despiteOtherSessions } from './other-sessions.ts';
import { type Answer, complaintOf, type Session, SILENCE } from './session.ts';

const COMMAND = 'harness-gc reflections consolidate --session';

interface Options {
  cwd: string;
  env: NodeJS.ProcessEnv;
  now?: Date;
}

/** Hosts show nothing of a session that has ended, so the message also waits for the next start. */
export async function consolidateSession({ cwd, now }: Session, env: NodeJS.ProcessEnv): Promise<Answer> {
  const options = { cwd, env, now: now ? new Date(now) : undefined };
  // Only the policy comes from the user's home: their own notes are not this project's to tidy.
  const { root, files } = await openLocation({ ...options, user: true });
  const { unattended } = files.policy;
  const memory = new HookMemory(env, root);
  const failed =
    (what: string) =>
    (error: unknown): string[] => {
      const messages = complaintOf(error).messages.map((message) => `${what} ${message}`);
      memory.keepForLater(messages);
      return messages;
    };
  const swept = unattended.includes('sessions')
    ? await despiteOtherSessions({ root, env, writes: true }, () => sweep(options)).catch(
        failed('The sweep of old sessions failed.'),
      )
    : [];
  memory.keepForLater(swept ?? []);
  const mayFix = unattended.includes('reflections');
  const merging = despiteOtherSessions({ root, env, writes: mayFix }, () => consolidate(options, memory, mayFix));
  const merged = await (mayFix ? merging.catch(failed('The reflections were not consolidated.')) : merging);
  return { ...SILENCE, messages: [...(swept ?? []), ...(merged ?? [])] };
}

/** What is left to tell the person. */
interface Consolidated {
  messages: string[];
  /** The ids of the findings that stay. */
  left: string[];
  reminder: string | undefined;
}

/** Most sessions add nothing to the log, so the answer is kept. That of a run which writes is not. */
async function consolidate(options: Options, memory: HookMemory, mayFix: boolean): Promise<string[]> {
  const { messages, left, reminder } = await keptCheck(
    { ...options, checks: consolidationChecks(true) },
    {
      key: ['session-end', mayFix],
      load: async () => (examination) => mend(examination, options, memory, mayFix),
    },
  );
  const told = new Set(memory.read().toldReflections.split(' '));
  if (reminder !== undefined && left.some((id) => !told.has(id))) memory.keepForLater([reminder]);
  memory.update({ toldReflections: left.join(' ') });
  return reminder === undefined ? messages : [...messages, reminder];
}

async function mend(
  examination: Examination,
  options: Options,
  memory: HookMemory,
  mayFix: boolean,
): Promise<Consolidated> {
  const { project, report } = examination;
  const messages: string[] = [];

  // To try the fixes is to run the checks again, and changes nothing of what is told.
  const proposal = mayFix ? await proposeFor(examination) : undefined;
  const done = proposal?.chosen ?? [];
  if (proposal && done.length > 0) {
    const summary = `Consolidated the reflections: ${amount(done.length, 'fix', 'fixes')}`;
    const plan = await proposal.planFor(done);
    const label = { command: 'hook session-end', summary, byHook: true };
    const { runId } = await executePlan({ root: project.root, env: options.env, plan, ...label });
    messages.push(`${summary}. To take it back: harness-gc undo ${runId}`);
    memory.keepForLater(messages);
  }

  const left = report.findings.filter(({ id }) => !done.some((fixed) => fixed.id === id));
  const [first] = left;
  const more = left.length > 1 ? `, and ${left.length - 1} more` : '';
  const reminder = first && redact(`${first.file}:${first.line}: ${first.message}${more}. See \`${COMMAND}\`.`);
  return { messages, left: left.map(({ id }) => id), reminder };
}

/** The plan of `retention sweep --user`. A sweep that deletes nothing would only fill the audit chain. */
async function sweep(options: Options): Promise<string[]> {
  const { planSweep } = await loadSweep();
  const { judged, execute } = await planSweep({ ...options, action: 'sweep', user: true, writes: true });
  const count = judged.filter(({ fate }) => fate === 'deleted').length;
  if (count === 0) return [];
  const summary = `Deleted ${amount(count, 'expired session')}`;
  const { runId } = await execute({ command: 'hook session-end', summary, byHook: true });
  return [`${summary}. To take it back: harness-gc undo ${runId}`];
}
