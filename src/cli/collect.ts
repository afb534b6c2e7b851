import { resolve } from 'node:path';
import type { Plan } from '../core/plan/plan.ts';
import { reachesHome } from '../core/snapshot/home.ts';
import { paragraphs } from '../report/text.ts';
import { executePlan, savePlan } from '../workflows/apply.ts';
import type { Invocation } from './command.ts';
import { commandLine } from './fix-command.ts';
import { deliver } from './output.ts';

/** The flags of a command that collects: it previews, and on a terminal asks. */
export interface CollectFlags {
  execute?: boolean;
  dryRun?: boolean;
  savePlan?: string;
}

export interface Collection {
  root: string;
  plan: Plan;
  /** The words after `harness-gc`. */
  command: string[];
  preview(): string[][];
  /** What to say when asking, when it is done, when it is only previewed, and when the plan is empty. */
  question: string;
  summary: string;
  /** For the journal, if it should have more than the summary. */
  record?: string;
  outlook: string;
  nothing: string;
}

interface Collected {
  runId?: string;
  notes: string[];
  verdict: string;
  /** The preview has been printed already. */
  wasShown: boolean;
}

export function mayAsk({ format, output, env }: Invocation, { execute, dryRun, savePlan }: CollectFlags): boolean {
  if (execute || dryRun || savePlan !== undefined || format !== 'text' || output !== undefined) return false;
  return env.TERM !== 'dumb' && [process.stdin, process.stdout, process.stderr].every((stream) => stream.isTTY);
}

/** Applies, saves or only shows one plan, as the flags and the user say. */
export async function collectPlan(
  invocation: Invocation,
  flags: CollectFlags,
  collection: Collection,
): Promise<Collected> {
  const { cwd, now, env, progress } = invocation;
  const { root, plan, command, summary } = collection;
  if (flags.savePlan !== undefined) await savePlan({ root, plan, file: resolve(cwd, flags.savePlan), summary, now });
  if (plan.operations.length === 0) return { notes: [], verdict: collection.nothing, wasShown: false };
  const wasShown = mayAsk(invocation, flags);
  if (wasShown) {
    progress.stop();
    await deliver(`${paragraphs(collection.preview())}\n`);
    const { confirm } = await import('@clack/prompts');
    if ((await confirm({ output: process.stderr, message: collection.question })) !== true)
      return { notes: [], verdict: 'Nothing was changed.', wasShown };
  } else if (!flags.execute) {
    const next =
      flags.savePlan === undefined
        ? commandLine(cwd, ...command, '--execute')
        : commandLine(cwd, 'apply', flags.savePlan, ...(reachesHome(plan) ? ['--user'] : []));
    return { notes: [], verdict: `${collection.outlook}. Nothing was changed. To apply: ${next}`, wasShown };
  }
  progress.update('Applying');
  const { runId, notes } = await executePlan({
    root,
    user: reachesHome(plan),
    plan,
    command: command.join(' '),
    summary: collection.record ?? summary,
    now,
    env,
  });
  return { runId, notes, verdict: `${summary} (run ${runId}). To take it back: ${commandLine(cwd, 'undo')}`, wasShown };
}
