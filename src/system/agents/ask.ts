import fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { redact } from '../../core/secrets/redact.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { oneLine } from '../../core/text/phrases.ts';
import type { ProgramOutput } from '../../core/tools.ts';
import { Git } from '../git/git.ts';
import { NO_TOKENS } from '../github/target.ts';
import { below, findProgram, foldersOnPath } from '../machine.ts';
import { ProjectCopy } from '../programs/project-copy.ts';
import { runInShell, runProgram } from '../programs/run.ts';
import { LIMIT_HINT, type RunLimits } from '../programs/run-limits.ts';
import { inScratchFolder, withoutGitPlaces } from '../programs/scratch.ts';
import { AGENT_CLIENTS, OWN_AGENT } from './clients.ts';
import { type AnswerSchema, listKeyOf } from './schema.ts';
import { type Client, cannotConfine, fieldsOf, type Reply } from './session.ts';

/** No model reads a larger file. */
const MOST_COPIED_BYTES = 16 * 1024 * 1024;
const UNKNOWN_FLAG = /^error: .*'--(?:restricted|strict-config)'/m;

interface AgentSetup {
  /** `claude`, `codex`, or a command line. */
  agent: string;
  schema: AnswerSchema;
  /** For one question. */
  budgetUsd: number;
  /** `claude` and `codex` may read outside the copy, as a command line always can. */
  unconfined?: boolean | undefined;
}

interface Answered extends Pick<Reply, 'answer' | 'costUsd'> {
  /** Why its answer may leave things out, if there is a sign that it could not look. */
  obstacle?: UserError;
}

/**
 * Lets `work` ask an agent any number of questions, also at once. The agent works in a copy, which lacks what git ignores.
 * It lacks the history too, which would name the real folder and may hold a `.env` that was once committed or stashed.
 */
export function withAgent<Value>(
  runLimits: RunLimits,
  snapshot: Snapshot,
  { agent, schema, budgetUsd, unconfined }: AgentSetup,
  work: (ask: (prompt: string, usd?: number) => Promise<Answered>, isConfined: boolean) => Promise<Value>,
): Promise<Value> {
  const client = Object.hasOwn(AGENT_CLIENTS, agent) ? AGENT_CLIENTS[agent] : undefined;
  const program = client && programOf(runLimits, agent);
  const isConfined = client !== undefined && !unconfined;
  return inScratchFolder(async (scratch) => {
    const [cwd, schemaFile] = [join(scratch, 'project'), join(scratch, 'schema.json')];
    fs.mkdirSync(cwd);
    fs.writeFileSync(schemaFile, JSON.stringify(schema));
    // Agents take the nearest repository for the project, and Codex wants one.
    await new Git(cwd, runLimits.env).run(['init', '--quiet', '--template=']);
    await ProjectCopy.make(cwd, snapshot, { mostBytes: MOST_COPIED_BYTES });

    const env = {
      ...withoutGitPlaces(runLimits.env),
      PATH: [...foldersOnPath(runLimits.env), dirname(process.execPath)].join(delimiter),
      PWD: cwd,
      OLDPWD: undefined,
      ...NO_TOKENS,
      HARNESS_GC_SCHEMA: schemaFile,
    };
    const launch = { ...runLimits, cwd, env, name: client ? agent : 'The agent', hint: LIMIT_HINT };
    const args =
      program &&
      (await client?.args({
        program,
        root: runLimits.root,
        cwd,
        scratch,
        env,
        schema,
        schemaFile,
        isConfined,
        run: (words, own) => runProgram(program, words, { ...launch, env: own }),
      }));
    const form = `Answer with one JSON object of this schema, and nothing else:\n${JSON.stringify(schema)}`;
    async function ask(prompt: string, usd = budgetUsd): Promise<Answered> {
      const own = { ...launch, env: { ...env, HARNESS_GC_BUDGET_USD: String(usd) } };
      const output = await (program && args
        ? runProgram(program, [...args, ...(client?.budgetArgs?.(usd) ?? [])], { ...own, input: prompt })
        : runInShell(agent, { ...own, input: `${prompt}\n\n${form}\n` }));
      if (isConfined && output.status !== 0 && UNKNOWN_FLAG.test(output.stderr))
        throw cannotConfine(agent, 'this version lacks the means', 'Update it.');
      const reply = (client ?? OWN_AGENT).read(output.stdout);
      const isAnswer = Array.isArray(fieldsOf(reply.answer)[listKeyOf(schema)]);
      if (output.status !== 0 || reply.failure !== undefined || !isAnswer)
        throw failure(launch.name, output, reply, client);
      return { answer: reply.answer, costUsd: reply.costUsd, obstacle: obstacleOf(launch.name, reply) };
    }
    return work(ask, isConfined);
  });
}

/** Under `npm run`, the repository's own programs are on PATH. */
function programOf({ root, env }: RunLimits, name: string): string {
  const program = findProgram(
    name,
    foldersOnPath(env).filter((folder) => below(root, folder) === undefined),
    env,
  );
  if (program !== undefined) return program;
  throw new UserError(`${name} is not on PATH.`, {
    code: 'agent-failed',
    hint: 'Install it, or give --agent another command.',
  });
}

/** For a program whose transcript we cannot read, its own word is all there is. */
function obstacleOf(name: string, { answer, unread }: Reply): UserError | undefined {
  const { obstacle } = fieldsOf(answer);
  const own = typeof obstacle === 'string' ? obstacle.trim() : '';
  if (unread === undefined && own === '') return undefined;
  const what = unread === undefined ? 'could not look at everything' : 'read no file';
  return new UserError(`${name} ${what}${quotation(unread || own)}.`, {
    code: 'agent-failed',
    hint: 'Run it yourself to see whether its tools work here.',
  });
}

function quotation(text: string): string {
  const said = oneLine(redact(text));
  return said && `: "${said.length > 300 ? `…${said.slice(-300)}` : said}"`;
}

function failure(name: string, { status, stdout, stderr }: ProgramOutput, reply: Reply, client?: Client): UserError {
  const said = quotation(reply.failure ?? ((status === 0 ? stdout : stderr).trim() || stdout));
  const what =
    reply.failure !== undefined
      ? 'failed'
      : status === 0
        ? 'gave no answer of the schema'
        : `ended with status ${status}`;
  const hint = /log ?in|logged|api.?key|auth|\b401\b/i.test(said)
    ? `Log in to it, or set ${client?.keyVariable ?? 'its API key'}.`
    : /budget/.test(said)
      ? 'Raise the limit: --budget for `run`, else --max-cost.'
      : 'Run it yourself to see why.';
  return new UserError(`${name} ${what}${said}.`, { code: 'agent-failed', hint });
}
