import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { quoted } from '../../core/text/quoting.ts';
import { type Client, cannotConfine, eventsIn, fieldsOf, jsonIn, type Session } from './session.ts';

const IS_WINDOWS = process.platform === 'win32';
const PRINT_PATH = IS_WINDOWS ? ['cmd', '/c', 'path'] : ['printenv', 'PATH'];
const PRINT_FILE = IS_WINDOWS ? ['cmd', '/c', 'type'] : ['cat'];

const SETTINGS = [
  'approval_policy="never"',
  'project_doc_max_bytes=0',
  'skills.include_instructions=false',
  'web_search="disabled"',
  // Its shell gets PATH, HOME and the like, and nothing from the user's start-up files.
  'shell_environment_policy.inherit="core"',
  'allow_login_shell=false',
  ...['shell_snapshot', 'view_image', 'hooks', 'plugins', 'apps'].map((name) => `features.${name}=false`),
];

export const codex: Client = {
  keyVariable: 'CODEX_API_KEY',
  args: async (session) => [
    ...['exec', '--json', '--output-schema', session.schemaFile, '--ephemeral'],
    ...['--ignore-user-config', '--ignore-rules', '--skip-git-repo-check'],
    // `read-only` reads the whole disk. Without `--strict-config`, a setting that it does not know is passed over.
    ...(session.isConfined ? ['--strict-config', ...(await confinement(session))] : ['--sandbox', 'read-only']),
    ...asFlags(SETTINGS),
    '-',
  ],
  read(stdout) {
    const events = eventsIn(stdout);
    const items = events.map(({ item }) => fieldsOf(item));
    const message = items.findLast(({ type }) => type === 'agent_message');
    // An `error` that a completed turn follows was only a retry.
    const end = events.findLast(({ type }) => ['turn.completed', 'turn.failed', 'error'].includes(String(type)));
    const failure =
      end && end.type !== 'turn.completed' ? String(fieldsOf(end.error).message ?? end.message) : undefined;
    // It reads only through its shell, and completes the turn even if that never starts.
    const commands = items.filter(({ type }) => type === 'command_execution');
    const unread = commands.some(({ exit_code }) => exit_code === 0)
      ? undefined
      : String(commands.at(-1)?.aggregated_output ?? '');
    return { answer: jsonIn(String(message?.text ?? '')), failure, unread };
  },
};

function asFlags(settings: string[]): string[] {
  return settings.flatMap((setting) => ['-c', setting]);
}

/** Flags under which its commands read only the copy and the system's programs. They are tried out first, with no model. */
async function confinement({ program, root, cwd, scratch, env, run }: Session): Promise<string[]> {
  const home = join(scratch, 'codex');
  fs.mkdirSync(home);
  const inSandbox = (flags: string[], command: string[]): ReturnType<Session['run']> =>
    run(['sandbox', ...flags, '--', ...command], { ...env, CODEX_HOME: home });

  const { status, stdout, stderr } = await inSandbox(asFlags(['default_permissions=":read-only"']), PRINT_PATH);
  if (status !== 0)
    throw cannotConfine(
      'codex',
      `its sandbox does not start, and says ${quoted(stderr.trim().split('\n').at(-1) ?? '', 200)}`,
      'Update Codex. On Linux, let bubblewrap make user namespaces.',
    );
  // Each command starts through Codex's own binary. What is on PATH may be only a launcher of that.
  const packages = stdout
    .trim()
    .replace(/^PATH=/, '')
    .split(delimiter)
    .filter((folder) => basename(folder) === 'codex-path');
  const readable = [':minimal', cwd, fs.realpathSync(program), ...packages.map((folder) => dirname(folder))];
  // The project may lie among the system's folders, as in /usr/src.
  const rules = [...readable.map((path) => `${JSON.stringify(path)}="read"`), `${JSON.stringify(root)}="deny"`];
  const flags = asFlags(['default_permissions="harness-gc"', `permissions.harness-gc.filesystem={${rules.join()}}`]);

  const [outside, text] = [join(scratch, 'outside.txt'), randomUUID()];
  fs.writeFileSync(outside, text);
  if ((await inSandbox(flags, [...PRINT_FILE, outside])).stdout.includes(text))
    throw cannotConfine('codex', 'its sandbox could read a file outside the copy', 'Update Codex.');
  return flags;
}
