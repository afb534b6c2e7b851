import type { CheckContext } from '../../../core/check.ts';
import { HOME, isInside, joinPath } from '../../../core/paths.ts';

/** What the variables and the working folder of a command stand for. Undefined where that varies. */
export interface Origin {
  project: string | undefined;
  plugin: string | undefined;
  /** Where relative paths start. */
  folder: string | undefined;
}

export interface ScriptPath {
  path: string;
  /** The end of the written text, after any variable, and the folder that it starts from. */
  rest: string;
  base: string;
}

const variable = (names: string): RegExp =>
  new RegExp(String.raw`^(?:\$(?:env:)?(?:${names})\b|\$\{(?:${names})(?::?-(?:[^{}]|\{[^{}]*\})*)?\}|%(?:${names})%)`);
const PROJECT = variable('(?:CLAUDE|GEMINI|CURSOR)_PROJECT_DIR|workspaceFolder|workspaceRoot');
const PLUGIN = variable('(?:CLAUDE_)?PLUGIN_ROOT');
const USER = variable('HOME|userHome|USERPROFILE');
const CURRENT = variable('PWD');
const TOP_LEVEL = /^\$\(git rev-parse --show-toplevel[^()]*\)/;

/** Undefined when the place depends on something that we cannot know, or lies where we do not look. */
export function resolveScript(
  context: CheckContext,
  origin: Origin,
  folders: string[],
  written: string,
): ScriptPath | undefined {
  const folder = folders.reduce(
    (from: string | undefined, next) => resolveFrom(context, origin, from, next)?.path,
    origin.folder,
  );
  return resolveFrom(context, origin, folder, written);
}

function resolveFrom(
  context: CheckContext,
  origin: Origin,
  folder: string | undefined,
  written: string,
): ScriptPath | undefined {
  const { machine, snapshot } = context;
  const starts: [RegExp, string | undefined][] = [
    [PROJECT, origin.project],
    [PLUGIN, origin.plugin],
    [TOP_LEVEL, origin.project === undefined ? undefined : ''],
    [USER, HOME],
    [/^~(?=\/|$)/, HOME],
    [CURRENT, folder],
  ];
  const [pattern, start] = starts.find(([one]) => one.test(written)) ?? [undefined, folder];
  const rest = pattern ? written.replace(pattern, '').replace(/^[/\\]/, '') : written;
  if (/[$`%{]/.test(rest)) return undefined;
  const isAbsolute = /^(?:\/|[A-Za-z]:)/.test(rest);
  const path = isAbsolute
    ? machine.nameFor(rest)
    : start === undefined
      ? undefined
      : joinPath(start, rest.replaceAll('\\', '/'));
  if (path === undefined || (isInside(path, HOME) && !snapshot.entry(HOME))) return undefined;
  if (start === HOME && !isAbsolute && !isInside(path, HOME)) return undefined;
  if (!isAbsolute) return { path, rest, base: start ?? '' };
  return isInside(path, HOME) ? { path, rest: path.slice(2), base: HOME } : { path, rest: path, base: '' };
}
