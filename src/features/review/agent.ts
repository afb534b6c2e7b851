// Puts many questions to one agent, some at a time, and keeps each answer the moment that it comes.

import { Cache } from '../../core/cache.ts';
import { digestOf } from '../../core/digest.ts';
import { UserError } from '../../core/errors.ts';
import { StateStore } from '../../core/state.ts';
import { jsonOrUndefined } from '../../core/text/lenient.ts';
import { amount } from '../../core/text/phrases.ts';
import { tokensIn } from '../../core/text/tokens.ts';
import type { Project } from '../../engine/project.ts';
import { valueAt } from '../../formats/data.ts';
import { type AnswerSchema, listKeyOf } from '../../system/agents/schema.ts';
import { itemsIn } from './answers.ts';

export interface AgentOptions {
  /** `claude`, `codex`, or a command line. */
  agent: string;
  env: NodeJS.ProcessEnv;
  unconfined?: boolean | undefined;
  jobs?: number | undefined;
  seconds?: number | undefined;
  /** For one question. */
  budgetUsd?: number | undefined;
  /** For all of them together. They are then put one at a time, each with what is left. */
  totalUsd?: number | undefined;
  onNotice?: ((text: string) => void) | undefined;
  onStep?: ((text: string) => void) | undefined;
}

export interface Question {
  prompt: string;
  /** For progress and failures, as in "CLAUDE.md:1-80". */
  about: string;
  /** Gets the list of an answer from a model that could read the project's files. */
  take(items: unknown[]): Promise<void>;
}

export interface Asked {
  /** Estimated, of the prompts alone. */
  tokensSent: number;
  costUsd: number | undefined;
  /** One sentence for each question that got no answer. */
  failures: string[];
  notes: string[];
}

const JOBS = 4;
const BUDGET_USD = 2;
/** An agent that is not logged in fails every question in the same way. */
const MOST_FAILURES_IN_A_ROW = 3;
const KEPT_VERSION = 1;

/** `what` completes "Sending …", as in "12 passages of CLAUDE.md". */
export async function askAll(
  { root, context }: Project,
  options: AgentOptions,
  { what, schema, questions }: { what: string; schema: AnswerSchema; questions: Question[] },
): Promise<Asked> {
  const asked: Asked = { tokensSent: 0, costUsd: undefined, failures: [], notes: [] };
  if (questions.length === 0) return asked;
  const { agent, env, unconfined, budgetUsd = BUDGET_USD, totalUsd, onNotice, onStep } = options;
  const jobs = totalUsd === undefined ? (options.jobs ?? JOBS) : 1;
  const usdLeft = (): number | undefined => totalUsd && Number((totalUsd - (asked.costUsd ?? 0)).toFixed(4));
  const tokensOf = ({ prompt }: Question): number => tokensIn(prompt);
  const tokens = questions.reduce((sum, question) => sum + tokensOf(question), 0);
  onNotice?.(
    `Sending ${what} to the agent: about ${amount(tokens, 'token')} in ${amount(questions.length, 'request')}. It can also read every file that git does not ignore, which takes more.`,
  );

  const { commandSeconds, commandOutputBytes } = context.policy.limits;
  const runLimits = { root, env, seconds: options.seconds ?? commandSeconds, mostBytes: commandOutputBytes };
  const { withAgent } = await import('../../system/agents/ask.ts');
  const waiting = questions.toReversed();
  let [done, failedInARow, mostPerRequest] = [0, 0, 0];
  await withAgent(runLimits, context.snapshot, { agent, schema, budgetUsd, unconfined }, async (ask, isConfined) => {
    if (!isConfined) asked.notes.push('The agent was not confined, and could read any file of yours.');
    async function work(): Promise<void> {
      for (let question = waiting.pop(); question; question = waiting.pop()) {
        asked.tokensSent += tokensOf(question);
        try {
          const { answer, costUsd, obstacle } = await ask(question.prompt, usdLeft());
          mostPerRequest = Math.max(mostPerRequest, costUsd ?? 0);
          if (costUsd !== undefined) asked.costUsd = (asked.costUsd ?? 0) + costUsd;
          if (obstacle) throw obstacle;
          await question.take(itemsIn("The agent's answer", answer, listKeyOf(schema)));
          failedInARow = 0;
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          asked.failures.push(`${question.about}: ${error.message} ${error.hint}`);
          // What a failed request has cost is not known.
          if (++failedInARow >= (totalUsd === undefined ? MOST_FAILURES_IN_A_ROW : 1) && waiting.length > 0)
            asked.failures.push(
              `After that, ${amount(waiting.splice(0).length, 'request was', 'requests were')} not sent.`,
            );
        }
        if ((usdLeft() ?? Infinity) < mostPerRequest && waiting.length > 0)
          asked.notes.push(`The budget leaves ${amount(waiting.splice(0).length, 'request')} for the next run.`);
        const cost = asked.costUsd === undefined ? '' : `, $${asked.costUsd.toFixed(2)} so far`;
        onStep?.(`${++done} of ${amount(questions.length, 'request')} done${cost}`);
      }
    }
    await Promise.all(Array.from({ length: Math.min(jobs, questions.length) }, work));
  });
  return asked;
}

/** Answers that were paid for. They serve the `--execute` after a preview, and the run after one that was cut short. */
export class KeptAnswers {
  private readonly cache: Cache;
  private readonly scope: string;

  constructor({ root }: Project, { agent, env }: AgentOptions) {
    this.cache = new Cache(StateStore.open(env));
    this.scope = [root, agent].join('\0');
  }

  read(key: string): unknown {
    const kept = jsonOrUndefined(this.cache.read(this.nameOf(key))?.toString() ?? '');
    return valueAt(kept, 'version') === KEPT_VERSION ? valueAt(kept, 'answer') : undefined;
  }

  write(key: string, answer: unknown): void {
    this.cache.write(this.nameOf(key), Buffer.from(JSON.stringify({ version: KEPT_VERSION, answer })));
  }

  private nameOf(key: string): string {
    return `answer-${digestOf(`${this.scope}\0${key}`)}`;
  }
}
