// How each coding agent is started without a terminal, and how it answers.

export interface Reply {
  answer: unknown;
  costUsd?: number;
  /** The agent's own words for what went wrong. */
  failure?: string;
}

interface Client {
  args(setting: { schema: object; schemaFile: string; budgetUsd: number }): string[];
  read(stdout: string): Reply;
}

const claude: Client = {
  args: ({ schema, budgetUsd }) => [
    '--print',
    ...['--output-format', 'json', '--json-schema', JSON.stringify(schema)],
    ...['--tools', 'Read,Grep,Glob', '--permission-mode', 'dontAsk', '--max-budget-usd', String(budgetUsd)],
    // With no terminal, it would run the project's hooks, servers and key helper without asking.
    ...['--safe-mode', '--strict-mcp-config', '--setting-sources', 'user', '--no-session-persistence'],
  ],
  read(stdout) {
    // With `verbose` in the user's settings it prints every message, the result last.
    const result = fieldsOf([parsed(stdout)].flat().at(-1));
    const costUsd = typeof result.total_cost_usd === 'number' ? result.total_cost_usd : undefined;
    // A failed login has the subtype `success`.
    const hasFailed = result.is_error === true || String(result.subtype).startsWith('error');
    const failure = hasFailed ? String(result.result || result.subtype) : undefined;
    return { answer: result.structured_output ?? jsonIn(String(result.result ?? '')), costUsd, failure };
  },
};

const codex: Client = {
  args: ({ schemaFile }) => [
    ...['exec', '--json', '--output-schema', schemaFile, '--sandbox', 'read-only', '--ephemeral'],
    ...['--ignore-user-config', '--ignore-rules', '--skip-git-repo-check'],
    ...[
      'project_doc_max_bytes=0',
      'skills.include_instructions=false',
      'web_search="disabled"',
      'features.hooks=false',
      'features.plugins=false',
      'features.apps=false',
    ].flatMap((setting) => ['-c', setting]),
    '-',
  ],
  read(stdout) {
    const events = stdout.split('\n').map((line) => fieldsOf(parsed(line)));
    const message = events.map(({ item }) => fieldsOf(item)).findLast(({ type }) => type === 'agent_message');
    // An `error` that a completed turn follows was only a retry.
    const end = events.findLast(({ type }) => ['turn.completed', 'turn.failed', 'error'].includes(String(type)));
    const failure =
      end && end.type !== 'turn.completed' ? String(fieldsOf(end.error).message ?? end.message) : undefined;
    return { answer: jsonIn(String(message?.text ?? '')), failure };
  },
};

export const AGENT_CLIENTS: Record<string, Client> = { claude, codex };

/** A command of the user's own, which may well be Claude Code with other flags. */
export const OWN_AGENT: Pick<Client, 'read'> = {
  read(stdout) {
    const answer = jsonIn(stdout);
    return fieldsOf(answer).type === 'result' ? claude.read(JSON.stringify(answer)) : { answer };
  },
};

/** A model likes to put a code fence or a sentence around its JSON. */
function jsonIn(text: string): unknown {
  return parsed(text) ?? parsed(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return value instanceof Object ? { ...value } : {};
}
