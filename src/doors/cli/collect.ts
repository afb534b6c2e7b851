import { resolve } from 'node:path';
import type { Plan } from '../../core/plan/plan.ts';
import { reachesHome } from '../../core/snapshot/home.ts';
import { executePlan, rehearsePlan, savePlan } from '../../engine/apply.ts';
import { paragraphs } from '../../report/text.ts';
import { applyCommand, doneLine, previewLine } from './closing.ts';
import type { Invocation } from './command.ts';
import { type CollectFlags, commandLine } from './command-line.ts';
import { deliver } from './output.ts';

export interface Collection {
  root: string;
  plan: Plan;
  /** The words after `harness-gc`. */
  command: string[];
  /** Its arguments and flags, for the command that applies a preview. */
  words?: string[];
  /** That command in full, for one that acts without `--execute`. */
  next?: string;
  preview(): string[][];
  /** What to say when asking, when it is done, when it is only previewed, and when the plan is empty. */
  question: string;
  summary: string;
  /** For the journal, if it should have more than the summary. */
  record?: string;
  outlook: string;
  nothing: string;
}

export interface Collected {
  runId?: string;
  applied?: Plan;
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
  const { cwd, now, env } = invocation;
  const { root, plan, command, summary, record = summary } = collection;
  if (!flags.execute) rehearsePlan({ root, user: reachesHome(plan), env, plan });
  if (flags.savePlan !== undefined) await savePlan({ root, plan, file: resolve(cwd, flags.savePlan), summary, now });
  if (plan.operations.length === 0) return { notes: [], verdict: collection.nothing, wasShown: false };
  const { wasShown, instead } = await seekConsent(invocation, flags, { ...collection, user: reachesHome(plan) });
  if (instead !== undefined) return { notes: [], verdict: instead, wasShown };
  const label = { command: command.join(' '), summary: record };
  const {
    runId,
    notes,
    plan: applied,
  } = await executePlan({ root, user: reachesHome(plan), plan, now, env, ...label });
  return { runId, applied, notes, verdict: doneLine(cwd, { summary, runId }), wasShown };
}

/** Without consent, `instead` is the last line to print. */
export async function seekConsent(
  invocation: Invocation,
  flags: CollectFlags,
  offer: Pick<Collection, 'command' | 'words' | 'next' | 'preview' | 'question' | 'outlook'> & { user?: boolean },
): Promise<{ wasShown: boolean; instead?: string }> {
  const { cwd, progress } = invocation;
  const wasShown = mayAsk(invocation, flags);
  if (wasShown) {
    progress.stop();
    await deliver(`${paragraphs(offer.preview())}\n`);
    const { confirm } = await import('@clack/prompts');
    if ((await confirm({ output: process.stderr, message: offer.question })) !== true)
      return { wasShown, instead: 'Nothing was changed.' };
  } else if (!flags.execute) {
    const next =
      flags.savePlan === undefined
        ? (offer.next ?? commandLine(cwd, ...offer.command, ...(offer.words ?? []), '--execute'))
        : applyCommand(cwd, flags.savePlan, offer.user);
    return { wasShown, instead: previewLine({ outlook: offer.outlook, next }) };
  }
  progress.update('Applying');
  return { wasShown };
}
