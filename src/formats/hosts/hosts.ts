// What each host loads. From the documentation of Claude Code 2.1.239, Codex 0.148, Cursor, Copilot (vscode-docs 022bf1a),
// Windsurf and Cline (435e2eb), and from the code of Gemini CLI (5411f11) and OpenCode (01e729a).
// `conformance/predictions/loading.mjs` tries a part of it on the versions in `schemas/sources.ts`.

import { unique } from '../../core/collections.ts';

export type HostId = 'claude' | 'codex' | 'cursor' | 'copilot' | 'gemini' | 'windsurf' | 'cline' | 'opencode';

export interface Host {
  id: HostId;
  name: string;
  /** Files and folders that a project has only if it is set up for this host. */
  markers: string[];
  /** Instruction files that load at every start. Of each inner list, the first that exists. */
  startFiles: string[][];
  /** Folders of rules, of which those with no condition load at every start. */
  ruleFolders: string[];
  /** Its own come first. Those under `~` are the user's. */
  skillRoots: string[];
  /** It looks no deeper than `ROOT/NAME/SKILL.md`. */
  hasFlatSkills?: boolean;
  /** How many `@path` imports in a row it follows. */
  importHops?: number;
  /** The same where only its command line follows them, and not its editor. They cost tokens, but no check or fix relies on them. */
  cliImportHops?: number;
}

const within = (folder: string, names: string): string[] => names.split(' ').map((name) => `${folder}/${name}`);
const skillsIn = (folders: string): string[] => folders.split(' ').map((folder) => `${folder}/skills`);

export const HOSTS: Record<HostId, Host> = {
  claude: {
    id: 'claude',
    name: 'Claude Code',
    markers: ['CLAUDE.md', ...within('.claude', 'CLAUDE.md settings.json rules skills commands agents')],
    startFiles: [['CLAUDE.md'], ['.claude/CLAUDE.md'], ['CLAUDE.local.md'], ['~/.claude/CLAUDE.md']],
    ruleFolders: ['.claude/rules', '~/.claude/rules'],
    skillRoots: skillsIn('.claude ~/.claude'),
    hasFlatSkills: true,
    importHops: 4,
  },
  codex: {
    id: 'codex',
    name: 'Codex',
    markers: [...within('.codex', 'config.toml hooks.json skills agents prompts rules'), 'AGENTS.override.md'],
    startFiles: [['AGENTS.override.md', 'AGENTS.md'], within('~/.codex', 'AGENTS.override.md AGENTS.md')],
    ruleFolders: [],
    skillRoots: skillsIn('.agents .codex ~/.agents ~/.codex'),
  },
  cursor: {
    id: 'cursor',
    name: 'Cursor',
    markers: [...within('.cursor', 'rules skills commands agents hooks.json mcp.json'), '.cursorrules'],
    startFiles: [['AGENTS.md'], ['CLAUDE.md'], ['.cursorrules']],
    ruleFolders: ['.cursor/rules'],
    skillRoots: skillsIn('.cursor .agents .claude .codex ~/.cursor ~/.agents ~/.claude ~/.codex'),
  },
  copilot: {
    id: 'copilot',
    name: 'Copilot',
    markers: within('.github', 'copilot-instructions.md instructions skills agents prompts hooks'),
    startFiles: [
      ['.github/copilot-instructions.md'],
      ['AGENTS.md'],
      ['CLAUDE.md'],
      ['.claude/CLAUDE.md'],
      ['GEMINI.md'],
      ['~/.claude/CLAUDE.md'],
    ],
    ruleFolders: ['.github/instructions', '.claude/rules', '~/.copilot/instructions', '~/.claude/rules'],
    skillRoots: skillsIn('.github .claude .agents ~/.copilot ~/.claude ~/.agents'),
    cliImportHops: 8,
  },
  gemini: {
    id: 'gemini',
    name: 'Gemini CLI',
    // `.gemini/config.yaml` and `styleguide.md` belong to the pull request reviewer of the same name.
    markers: ['GEMINI.md', ...within('.gemini', 'settings.json skills commands agents')],
    startFiles: [['GEMINI.md'], ['~/.gemini/GEMINI.md']],
    ruleFolders: [],
    skillRoots: skillsIn('.gemini .agents ~/.gemini ~/.agents'),
    hasFlatSkills: true,
    importHops: 5,
  },
  windsurf: {
    id: 'windsurf',
    name: 'Windsurf',
    markers: [...within('.windsurf', 'rules skills workflows hooks.json'), '.devin/rules', '.windsurfrules'],
    startFiles: [['AGENTS.md'], ['.windsurfrules'], ['~/.codeium/windsurf/memories/global_rules.md']],
    ruleFolders: ['.windsurf/rules', '.devin/rules'],
    skillRoots: skillsIn('.windsurf .agents ~/.codeium/windsurf ~/.agents'),
  },
  cline: {
    id: 'cline',
    name: 'Cline',
    markers: ['.clinerules', '.cline/skills'],
    startFiles: [['.clinerules'], ['AGENTS.md'], ['.cursorrules'], ['.windsurfrules']],
    ruleFolders: ['.clinerules', '~/Documents/Cline/Rules'],
    skillRoots: skillsIn('.cline .clinerules .claude .agents ~/.cline'),
  },
  opencode: {
    id: 'opencode',
    name: 'OpenCode',
    markers: ['opencode.json', 'opencode.jsonc', ...within('.opencode', 'skill skills agent agents command commands')],
    startFiles: [
      ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'],
      ['~/.config/opencode/AGENTS.md', '~/.claude/CLAUDE.md'],
    ],
    ruleFolders: [],
    skillRoots: [...skillsIn('.opencode .claude .agents ~/.config/opencode ~/.claude ~/.agents'), '.opencode/skill'],
  },
};

export function hopsOf({ importHops, cliImportHops }: Host): number {
  return importHops ?? cliImportHops ?? 0;
}

/** The folder of skills that belongs to no one host. */
export const SHARED_SKILLS = '.agents/skills';

/** Every folder in which some host looks for skills. */
export const SKILL_ROOTS = unique(Object.values(HOSTS).flatMap(({ skillRoots }) => skillRoots));

export const LIMITS = {
  /** Over all of a project's files from the root down to the working folder, unless `project_doc_max_bytes` is set. */
  codexInstructionBytes: 32 * 1024,
  claudeFileBytes: 4 * 1024 * 1024,
  claudeListingCharacters: 1536,
  claudeAdvisedLines: 200,
  cursorAdvisedLines: 500,
  windsurfRuleCharacters: 12_000,
  windsurfGlobalCharacters: 6000,
  skillNameCharacters: 64,
  skillDescriptionCharacters: 1024,
};
