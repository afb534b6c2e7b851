import fs from 'node:fs';
import { join } from 'node:path';
import { errnoOf, UserError } from '../../core/errors.ts';
import { decode } from '../../core/text/encoding.ts';
import { type Client, eventsIn, fieldsOf, jsonIn, type Session } from './session.ts';

const TOOLS = ['Read', 'Grep', 'Glob'];

export const claude: Client = {
  keyVariable: 'ANTHROPIC_API_KEY',
  args: async (session) => [
    '--print',
    ...['--output-format', 'stream-json', '--verbose', '--json-schema', JSON.stringify(session.schema)],
    ...['--tools', TOOLS.join(), '--permission-mode', 'dontAsk'],
    // With no terminal, it would run the project's hooks, servers and key helper without asking.
    ...['--safe-mode', '--strict-mcp-config', '--no-session-persistence'],
    ...(session.isConfined ? ['--restricted', '--settings', settingsFor(session)] : ['--setting-sources', 'user']),
  ],
  budgetArgs: (usd) => ['--max-budget-usd', String(usd)],
  read(stdout) {
    const events = eventsIn(stdout);
    const result = events.findLast(({ type }) => type === 'result') ?? {};
    const costUsd = typeof result.total_cost_usd === 'number' ? result.total_cost_usd : undefined;
    // A failed login has the subtype `success`.
    const hasFailed = result.is_error === true || String(result.subtype).startsWith('error');
    const failure = hasFailed ? String(result.result || result.subtype) : undefined;
    const answer = result.structured_output ?? jsonIn(String(result.result ?? ''));
    return { answer, costUsd, failure, unread: unreadIn(events, result) };
  },
};

function unreadIn(events: Record<string, unknown>[], result: Record<string, unknown>): string | undefined {
  const blocks = events.flatMap(({ message }) => fieldsOf(message).content ?? []).map(fieldsOf);
  // `--output-format json`, in a command of the user's own, has the result alone.
  if (blocks.length === 0) return [result.permission_denials ?? []].flat().length > 0 ? 'permission denied' : undefined;
  const reads = new Set(blocks.filter(({ name }) => name && name !== 'StructuredOutput').map(({ id }) => id));
  const results = blocks.filter(({ type, tool_use_id }) => type === 'tool_result' && reads.has(tool_use_id));
  return results.some(({ is_error }) => is_error !== true) ? undefined : String(results.at(-1)?.content ?? '');
}

/**
 * `--restricted` drops the user's settings, which say where and how to log in. So we pass them on, without any that
 * grant access.
 */
function settingsFor({ env, scratch }: Session): string {
  const folder = env.CLAUDE_CONFIG_DIR || join(env.HOME ?? env.USERPROFILE ?? scratch, '.claude');
  const { permissions, hooks, ...settings } = readSettings(join(folder, 'settings.json'));
  const { deny, ask } = fieldsOf(permissions);
  const file = join(scratch, 'settings.json');
  fs.writeFileSync(file, JSON.stringify({ ...settings, permissions: { deny, ask } }), { mode: 0o600 });
  return file;
}

function readSettings(path: string): Record<string, unknown> {
  try {
    return fieldsOf(JSON.parse(decode(fs.readFileSync(path))?.text.trim() || '{}'));
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return {};
    // Without the settings, the project might be sent to another provider than the one that they name.
    throw new UserError(`${path} cannot be read as JSON, so claude was not asked.`, {
      code: 'agent-failed',
      hint: 'Mend that file. `claude doctor` shows the fault.',
    });
  }
}
