import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf, UserError } from '../../core/errors.ts';
import { amount } from '../../core/text/phrases.ts';
import { withAbsolutePaths } from '../../engine/agent-command.ts';
import { type AgentOptions, type Asked, loadReview } from '../../features/review/index.ts';
import type { Paint } from '../../report/paint.ts';
import { printable } from '../../report/printable.ts';
import type { Invocation } from './command.ts';
import type { CollectFlags } from './command-line.ts';
import { usageError } from './invocation.ts';

/** Who reads: an agent that we start, or whoever wrote an answer. */
export interface ReaderFlags {
  agent?: string;
  answer?: string;
  jobs?: number;
  maxCost?: number;
  timeout?: number;
  unconfined?: boolean;
}

export function hasReader({ agent, answer }: ReaderFlags): boolean {
  return agent !== undefined || answer !== undefined;
}

/** Refuses flags that would be passed over, before any work is done. */
export function assertReaderFlags({ format }: Invocation, flags: ReaderFlags & CollectFlags): void {
  const { agent, jobs, maxCost, timeout, unconfined, execute, savePlan } = flags;
  if (agent?.trim() === '') throw usageError('--agent is empty.', 'Give it claude, codex or a command.');
  if (jobs === 0) throw usageError('--jobs is 0.', 'Give it a number from 1.');
  if (agent === undefined && [jobs, maxCost, timeout, unconfined].some((flag) => flag !== undefined))
    throw usageError(
      '--jobs, --max-cost, --timeout and --unconfined are for --agent.',
      'Add --agent claude or --agent codex.',
    );
  if (format === 'prompt' && (hasReader(flags) || execute || savePlan !== undefined))
    throw usageError('--format prompt only prints the request.', 'Give its answer to --answer in a second command.');
}

export function agentOptionsOf({ cwd, env, progress }: Invocation, flags: ReaderFlags): AgentOptions | undefined {
  const { agent, jobs, maxCost: budgetUsd, timeout: seconds, unconfined } = flags;
  if (agent === undefined) return undefined;
  const onNotice = (text: string): void => progress.notice(printable(text));
  return {
    agent: withAbsolutePaths(agent, cwd),
    env,
    jobs,
    budgetUsd,
    seconds,
    unconfined,
    onNotice,
    onStep: progress.step,
  };
}

/** The list under `key` in the file of `--answer`. */
export async function answerItems({ cwd }: Invocation, file: string, key: string): Promise<unknown[]> {
  const { itemsInFile, MOST_ANSWER_BYTES } = await loadReview();
  const name = file === '-' ? 'The answer on stdin' : file;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(resolve(cwd, file))) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MOST_ANSWER_BYTES) break;
    }
  } catch (cause) {
    throw new UserError(`${name} cannot be read: ${messageOf(cause)}.`, {
      code: 'unreadable-file',
      hint: "Give --answer the file with the model's answer, or - for stdin.",
      cause,
    });
  }
  return itemsInFile(name, Buffer.concat(chunks), key);
}

/** The keys that a result in JSON has after `--agent`. */
export function askedJson(asked: Asked | undefined): Pick<Asked, 'tokensSent' | 'costUsd' | 'failures'> | undefined {
  return asked && { tokensSent: asked.tokensSent, costUsd: asked.costUsd, failures: asked.failures };
}

/** What the agent cost, and what it failed at. */
export function askedLines(asked: Asked | undefined, paint: Paint): string[] {
  if (!asked) return [];
  const { tokensSent, costUsd, failures, notes } = asked;
  const cost = costUsd === undefined ? '' : `, and reported a cost of $${costUsd.toFixed(2)}`;
  return [
    ...failures.map((failure) => `${paint('red', 'not read:')} ${printable(failure)}`),
    ...notes.map((note) => `${paint('yellow', 'note:')} ${printable(note)}`),
    ...(tokensSent > 0 ? [`The agent was sent about ${amount(tokensSent, 'token')}${cost}.`] : []),
  ];
}
