import type { CheckContext, Problem } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import { HOME, parentOf } from '../../../core/paths.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { discover } from '../../../documents/discover.ts';
import { Reader } from '../../../documents/reader.ts';
import { type SettingsFile, settingsFilesOf } from '../../../documents/settings.ts';
import { HOOK_HOSTS, type HookHost } from '../../../formats/hosts/hook-hosts.ts';
import { type HookGroup, type HookHandler, readHookGroups } from '../../../formats/hosts/hooks.ts';
import { fieldOf, readFrontMatter, type Value } from '../../../formats/markdown/front-matter-fields.ts';
import { type Launch, launchesOfLine, launchesOfWords } from '../launch/launches.ts';
import type { Origin } from '../launch/script-path.ts';

export interface HookFile {
  file: TextFile;
  host: HookHost;
  origin: Origin;
  /** Everyone who clones the project gets it. */
  isShared: boolean;
  groups: HookGroup[];
}

/** Settings files, and the skills and subagents that have hooks in their front matter. */
export const hookFilesOf = memo(
  async (context: CheckContext): Promise<{ hookFiles: HookFile[]; problems: Problem[] }> => {
    const reader = new Reader(context);
    const hookFiles = new Map<string, HookFile>();
    const add = (file: TextFile | undefined, data: unknown, host: HookHost, origin: Origin): void => {
      const groups = readHookGroups(data, host);
      if (!file || groups.length === 0 || hookFiles.has(file.path)) return;
      hookFiles.set(file.path, {
        file,
        host,
        origin,
        groups,
        isShared: context.snapshot.paths.hasFile(file.path) && !file.path.includes('.local.'),
      });
    };
    for (const settings of await settingsFilesOf(context)) {
      const host = settings.hasHooks && Object.values(HOOK_HOSTS).find(({ id }) => id === settings.host);
      if (host) add(await reader.text(settings.name), await reader.data(settings.name), host, originOf(settings));
    }
    for (const { kind, name, path, home } of (await discover(context)).agentFiles) {
      const mayHaveHooks = kind !== 'instructions' && kind !== 'rule' && /(?:^|\/)\.claude\//.test(name);
      const file = mayHaveHooks ? await new Reader(context).text(path) : undefined;
      const hooks = file?.text.includes('\nhooks:') ? fieldOf(await readFrontMatter(file), 'hooks') : undefined;
      const project = home === HOME ? undefined : home;
      if (hooks)
        add(file, { hooks: plain(hooks.value) }, HOOK_HOSTS.claude, { project, plugin: undefined, folder: project });
    }
    return { hookFiles: [...hookFiles.values()], problems: reader.problems };
  },
);

export function originOf({ name, home, host, isPlugin }: SettingsFile): Origin {
  if (isPlugin) return { project: undefined, plugin: home, folder: undefined };
  // The user's hooks run in whichever project is open, except in Cursor.
  if (home === HOME)
    return {
      project: undefined,
      plugin: undefined,
      folder: host === 'cursor' && name.endsWith('/hooks.json') ? parentOf(name) : undefined,
    };
  return { project: home, plugin: undefined, folder: home };
}

export const launchesOfHandler = memo(({ command, args, folder }: HookHandler): Launch[] => {
  const folders = folder === undefined ? [] : [folder];
  // A shell would take the backslashes of a Windows path for escapes.
  return args
    ? launchesOfWords([command, ...args], folders)
    : launchesOfLine(command.replace(/(?<=[\w.%}])\\(?=[\w.])/g, '/'), folders);
});

function plain(value: Value): unknown {
  if (value.kind === 'scalar') return value.text === 'true' ? true : value.text;
  return value.kind === 'list'
    ? value.items.map(plain)
    : Object.fromEntries(value.fields.map((field) => [field.key, plain(field.value)]));
}
