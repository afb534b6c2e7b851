import fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { redact } from '../../core/secrets/redact.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import type { ProgramOutput } from '../../core/tools.ts';
import { borrowHistory } from '../git/borrow.ts';
import { NO_TOKENS } from '../github/target.ts';
import { below, findProgram, foldersOnPath } from '../machine.ts';
import { ProjectCopy } from '../programs/project-copy.ts';
import { LIMIT_HINT, type Stage } from '../programs/rule-commands.ts';
import { runInShell, runProgram } from '../programs/run.ts';
import { inScratchFolder, withoutGitPlaces } from '../programs/scratch.ts';
import { AGENT_CLIENTS, OWN_AGENT, type Reply } from './clients.ts';

/** No model reads a larger file. */
const MOST_COPIED_BYTES = 16 * 1024 * 1024;

export interface Question {
  /** `claude`, `codex`, or a command line. */
  agent: string;
  prompt: string;
  schema: object;
  budgetUsd: number;
}

/** The agent works in a copy, which lacks what git ignores. So it can change nothing, and sees no `.env`. */
export function askAgent(
  stage: Stage,
  snapshot: Snapshot,
  { agent, prompt, schema, budgetUsd }: Question,
): Promise<Reply> {
  const client = Object.hasOwn(AGENT_CLIENTS, agent) ? AGENT_CLIENTS[agent] : undefined;
  const program = client && programOf(stage, agent);
  return inScratchFolder(async (scratch) => {
    const [cwd, schemaFile] = [join(scratch, 'project'), join(scratch, 'schema.json')];
    fs.mkdirSync(cwd);
    fs.writeFileSync(schemaFile, JSON.stringify(schema));
    await borrowHistory(stage.root, cwd, stage.env);
    await ProjectCopy.make(cwd, snapshot, { mostBytes: MOST_COPIED_BYTES });

    const env = {
      ...withoutGitPlaces(stage.env),
      PATH: [...foldersOnPath(stage.env), dirname(process.execPath)].join(delimiter),
      PWD: cwd,
      ...NO_TOKENS,
      HARNESS_GC_SCHEMA: schemaFile,
      HARNESS_GC_BUDGET_USD: String(budgetUsd),
    };
    const launch = { ...stage, cwd, env, name: client ? agent : 'The agent', hint: LIMIT_HINT };
    const output = program
      ? await runProgram(program, client.args({ schema, schemaFile, budgetUsd }), { ...launch, input: prompt })
      : await runInShell(agent, {
          ...launch,
          input: `${prompt}\n\nAnswer with one JSON object of this schema, and nothing else:\n${JSON.stringify(schema)}\n`,
        });
    const reply = (client ?? OWN_AGENT).read(output.stdout);
    if (output.status !== 0 || reply.failure !== undefined || !isAnswer(reply.answer))
      throw failure(launch.name, output, reply);
    return reply;
  });
}

/** Under `npm run`, the repository's own programs are on PATH. */
function programOf({ root, env }: Stage, name: string): string {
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

function isAnswer(answer: unknown): boolean {
  return answer instanceof Object && 'findings' in answer && Array.isArray(answer.findings);
}

function failure(name: string, { status, stdout, stderr }: ProgramOutput, reply: Reply): UserError {
  const said = redact(reply.failure ?? ((status === 0 ? stdout : stderr).trim() || stdout))
    .replace(/\s+/g, ' ')
    .trim();
  const what =
    reply.failure !== undefined
      ? 'failed'
      : status === 0
        ? 'gave no answer of the schema'
        : `ended with status ${status}`;
  const hint = /log ?in|logged|api.?key|auth|\b401\b/i.test(said)
    ? 'Log in to it, or set its API key.'
    : /budget/.test(said)
      ? 'Raise --budget.'
      : 'Run it yourself to see why.';
  return new UserError(`${name} ${what}${said && `: "${said.length > 300 ? `…${said.slice(-300)}` : said}"`}.`, {
    code: 'agent-failed',
    hint,
  });
}
