import { nameOf, parentOf } from '../../core/paths.ts';

export type AgentFileKind = 'instructions' | 'rule' | 'skill' | 'command' | 'subagent';

export interface AgentFile {
  kind: AgentFileKind;
  /** The folder that it is about: the one that holds the file, or the host's dot-folder. */
  home: string;
}

const TEXT = String.raw`.+\.(?:md|mdc|markdown|txt)`;

/** Paths below a host's dot-folder. The first match decides. */
const IN_HOST_FOLDER: [AgentFileKind, string][] = [
  ['skill', String.raw`\.[\w-]+/skills?(?:-[\w-]+)?/(?:.+/)?SKILL\.md`],
  ['instructions', String.raw`\.(?:claude|agents|codex|gemini|junie)/(?:CLAUDE|AGENTS|GEMINI|HARNESS)\.md`],
  ['instructions', String.raw`\.github/copilot-instructions\.md|\.(?:junie|augment)/guidelines\.md`],
  ['rule', String.raw`\.github/instructions/.+\.md|\.kiro/steering/.+\.md|\.junie/(?:guidelines|rules)/.+\.md`],
  ['rule', String.raw`\.(?:claude|agents|cursor|windsurf|devin|amazonq|continue|augment)/rules/${TEXT}`],
  ['rule', String.raw`\.roo/rules(?:-[\w-]+)?/${TEXT}|\.clinerules/(?!workflows/|skills/|hooks/)${TEXT}`],
  ['command', String.raw`\.(?:claude|agents|cursor|opencode|roo|augment|junie)/commands?/.+\.md`],
  ['command', String.raw`\.(?:windsurf|devin|clinerules)/workflows/${TEXT}|\.gemini/commands/.+\.toml`],
  ['command', String.raw`\.(?:github|codex|continue|amazonq|kiro)/prompts/.+\.(?:md|prompt)`],
  ['subagent', String.raw`\.(?:claude|cursor|codex|github|gemini|opencode|augment|kiro|junie)/agents?/.+\.md`],
  ['subagent', String.raw`\.codex/agents/.+\.toml|\.github/chatmodes/.+\.md`],
  // No host loads these, but Rulesync and Ruler write the hosts' files from them.
  ['rule', String.raw`\.rulesync/rules/.+\.md|\.ruler/(?!skills/).+\.md`],
  ['command', String.raw`\.rulesync/commands/.+\.md`],
  ['subagent', String.raw`\.rulesync/subagents/.+\.md`],
];
const PATTERNS = IN_HOST_FOLDER.map(([kind, pattern]) => ({
  kind,
  pattern: new RegExp(`^(?:(.*?)/)??(?:${pattern})$`, 'i'),
}));

const INSTRUCTION_NAME = /^(?:(?:CLAUDE(?:\.local)?|AGENTS(?:\.override)?|GEMINI|HARNESS)\.md)$/i;
const RULES_FILE =
  /^\.(?:cursorrules|windsurfrules|clinerules|roorules(?:-[\w-]+)?|continuerules|augment-guidelines)$/i;

/** Files that are meant to stay out of git, and that hosts load all the same. */
export const PERSONAL_FILES = ['CLAUDE.local.md', 'AGENTS.override.md'];

/** Hosts look for these in every folder. */
export const INSTRUCTION_FILES = ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', ...PERSONAL_FILES];

const HOST_FOLDER =
  /^\.(?:agents|amazonq|augment|claude|cline|clinerules|codex|continue|cursor|devin|gemini|github|junie|kiro|opencode|roo|windsurf)$/;
const LOADED_FOLDER =
  /^(?:rules(?:-[\w-]+)?|instructions|steering|guidelines|skills?|commands?|agents?|prompts|chatmodes)$/;

const unanchored = ({ source }: RegExp): string => source.slice(1, -1);

/** Matches all that `classify` knows, and all in a host's folder. */
export const MAY_BE_AGENT_FILE = new RegExp(
  `(?:^|/)(?:${[
    `${unanchored(HOST_FOLDER)}/.+`,
    ...[INSTRUCTION_NAME, RULES_FILE].map(unanchored),
    String.raw`(?:CONTEXT|AGENT|SKILL)\.md|\.(?:rulesync|ruler)/.+`,
  ].join('|')})$`,
  'is',
);

/** Whether hosts search a folder for agent files. `inner` is its path from the folder that they start in. */
export function isSearchedByHosts(inner: string): boolean {
  const [host = '', kind] = inner.split('/');
  return (
    HOST_FOLDER.test(host) &&
    (kind === undefined ||
      host === '.clinerules' ||
      LOADED_FOLDER.test(kind) ||
      (kind === 'workflows' && host !== '.github'))
  );
}

/** Whether a path could be an agent file, or a link to a folder of them. Cheap enough for every file of a project. */
export function mayMatterToHosts(path: string): boolean {
  return path[0] === '.' || path.includes('/.') || /\.md$/i.test(path);
}

/** What a host takes the file at this path for. */
export function classify(path: string): AgentFile | undefined {
  const name = nameOf(path);
  if (path[0] === '.' || path.includes('/.')) {
    for (const { kind, pattern } of PATTERNS) {
      const found = pattern.exec(path);
      if (found) return { kind, home: found[1] ?? '' };
    }
  }
  const home = parentOf(path);
  if (RULES_FILE.test(name) || path === 'CONTEXT.md' || path === 'AGENT.md') return { kind: 'instructions', home };
  // Inside a skill, such a file is one of the skill's own pages.
  if (INSTRUCTION_NAME.test(name) && !/(?:^|\/)\.[\w-]+\/skills\/[^/]+\//.test(path))
    return { kind: 'instructions', home };
  if (name.toUpperCase() === 'SKILL.MD') return { kind: 'skill', home: /^(.*?)\/?\bskills\//.exec(path)?.[1] ?? home };
  return undefined;
}

/** The commands and subagents that a plugin at `root` ships. */
export function classifyInPlugin(path: string, root: string): AgentFile | undefined {
  const folder = /^(commands|agents)\/.+\.md$/i.exec(root ? path.slice(root.length + 1) : path)?.[1];
  return folder === undefined ? undefined : { kind: folder === 'commands' ? 'command' : 'subagent', home: root };
}
