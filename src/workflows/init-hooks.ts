import { changeJson, objectAt, type Settings } from '../analysis/json-change.ts';
import { Reader } from '../analysis/reader.ts';
import type { CheckContext } from '../core/check.ts';
import { unique } from '../core/collections.ts';
import { UserError } from '../core/errors.ts';
import type { Plan } from '../core/plan/plan.ts';
import { type Unattended, USER_POLICY_FILE } from '../core/policy/policy.ts';
import { planInRoots } from '../core/snapshot/home.ts';
import { shellWord } from '../core/text/shell-word.ts';
import type { ObservedHost } from '../core/usage.ts';
import { entriesOf, stringsOf, valueAt } from '../formats/data.ts';
import { planOf } from './files.ts';
import type { Project } from './project.ts';

const EVENTS = { SessionStart: 'session-start', SessionEnd: 'session-end' };
const START_SECONDS = 10;

export interface HookChoices {
  hooks?: ObservedHost | true;
  user?: boolean;
  unattended?: Unattended[];
}

export async function planHooks(
  { context, userRoots }: Project,
  { hooks, user, unattended = [] }: HookChoices,
): Promise<{ plan: Plan; hosts: ObservedHost[]; notes: string[] }> {
  const top = user ? '~/' : '';
  const hosts = typeof hooks === 'string' ? [hooks] : hooks || user ? hostsIn(context, top) : [];
  const isOnPath =
    context.machine.hasProgram('harness-gc') &&
    !/[/\\](?:_npx|node_modules[/\\]\.bin)[/\\]/.test(process.argv[1] ?? '');
  const program = isOnPath ? 'harness-gc' : `node ${shellWord(process.argv[1] ?? '')}`;
  // A path of this machine does not belong in the file that a team shares.
  const files = { claude: `.claude/settings${isOnPath || user ? '' : '.local'}.json`, codex: '.codex/hooks.json' };
  const hasPlugin = hosts.includes('claude') && (await isPluginEnabled(context));
  const parts = hosts
    .filter((host) => !(host === 'claude' && hasPlugin))
    .map((host) =>
      changeJson(context, top + files[host], (settings) => withHooks(settings, program, top + files[host])),
    );
  if (unattended.length > 0) {
    parts.push(
      changeJson(context, USER_POLICY_FILE, (settings) => ({
        ...(Object.keys(settings).length === 0 && { version: 1 }),
        ...settings,
        unattended: unique([...stringsOf(settings.unattended), ...unattended]),
      })),
    );
  }
  const notes = [
    hasPlugin && 'The plugin is enabled, and brings the hooks of Claude Code with it.',
    hosts.length > 0 && !isOnPath && 'harness-gc is not installed on PATH, so the hooks name this copy of it.',
    hosts.includes('codex') && 'Codex skips a new hook until you trust it: open /hooks there.',
    unattended.length > 0 && `What the hooks may change without asking holds for all your projects.`,
  ].filter((note) => typeof note === 'string');
  return { plan: planInRoots(userRoots, await planOf(context, await Promise.all(parts))), hosts, notes };
}

function hostsIn({ snapshot }: CheckContext, top: string): ObservedHost[] {
  const hasCodex = snapshot.entry(`${top}.codex`) !== undefined;
  const hasClaude = ['.claude', 'CLAUDE.md'].some((name) => snapshot.entry(top + name));
  return hasCodex ? (hasClaude ? ['claude', 'codex'] : ['codex']) : ['claude'];
}

async function isPluginEnabled(context: CheckContext): Promise<boolean> {
  const reader = new Reader(context);
  const files = ['~/.claude/settings.json', '.claude/settings.json', '.claude/settings.local.json'];
  const plugins = await Promise.all(
    files.map(async (path) => entriesOf(valueAt(await reader.data(path), 'enabledPlugins'))),
  );
  return [...new Map(plugins.flat())].some(([name, isOn]) => name.startsWith('harness-gc@') && isOn === true);
}

function withHooks(settings: Settings, program: string, path: string): Settings {
  const hooks = objectAt(settings.hooks, `"hooks" in ${path}`);
  for (const [event, name] of Object.entries(EVENTS)) {
    const groups = hooks[event] ?? [];
    if (!Array.isArray(groups))
      throw new UserError(`"hooks.${event}" in ${path} is not a list. No files were modified.`, {
        code: 'malformed-file',
        hint: 'Mend it first.',
      });
    if (new RegExp(`\\bhook\\W+${name}\\b`).test(JSON.stringify(groups.filter(isOurs(program))))) continue;
    const timeout = event === 'SessionStart' ? START_SECONDS : undefined;
    hooks[event] = [
      ...groups,
      { hooks: [{ type: 'command', command: `${program} hook ${name}`, ...(timeout && { timeout }) }] },
    ];
  }
  return { ...settings, hooks };
}

function isOurs(program: string): (group: unknown) => boolean {
  return (group) =>
    ['harness-gc', JSON.stringify(program).slice(1, -1)].some((name) => JSON.stringify(group).includes(name));
}
