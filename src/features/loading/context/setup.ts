import type { CheckContext } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import { childOf } from '../../../core/paths.ts';
import type { PathIndex } from '../../../core/snapshot/path-index.ts';
import { isHandedOut } from '../../../documents/handed-out.ts';
import { Reader } from '../../../documents/reader.ts';
import { entriesOf, stringsOf, valueAt } from '../../../formats/data.ts';
import { HOSTS, type Host, LIMITS } from '../../../formats/hosts/hosts.ts';
import { CLAUDE_LIST_CHARACTERS } from '../../../formats/hosts/listings.ts';

/** A host that the project is set up for. */
export interface Setup {
  host: Host;
  /** The file or folder that shows it. */
  marker: string;
  /** False when all that shows it is a file that many hosts read. */
  isClear: boolean;
}

export const setupsOf = memo(({ snapshot }: CheckContext): Setup[] =>
  Object.values(HOSTS).flatMap((host): Setup[] => {
    const marker = host.markers.find((path) => showsUse(snapshot.paths, path));
    if (marker !== undefined) return [{ host, marker, isClear: true }];
    const shared =
      host.id === 'codex' ? ['AGENTS.md', '.agents/skills'].find((path) => snapshot.paths.has(path)) : undefined;
    return shared === undefined ? [] : [{ host, marker: shared, isClear: false }];
  }),
);

/** A host's folder that holds only what the project hands out is there for its users. */
function showsUse(paths: PathIndex, marker: string): boolean {
  return paths.hasFile(marker) || paths.filesUnder(marker).some((file) => !isHandedOut(paths, file));
}

export function isSetUpFor(context: CheckContext, { id }: Host): boolean {
  return setupsOf(context).some(({ host, isClear }) => isClear && host.id === id);
}

/** All that the project keeps for the host is an instruction file, which is often a mere courtesy. */
export function hasOnlyInstructions({ snapshot }: CheckContext, { markers }: Host): boolean {
  return markers.every((path) => path.endsWith('.md') || !snapshot.paths.has(path));
}

/** The settings that change what a host loads. The project's own win over the user's. */
export interface LoadSettings {
  codexBytes: number;
  codexNames: string[];
  /** By default Codex lists only the names and paths of skills. */
  codexListsDescriptions: boolean;
  geminiNames: string[];
  openCodeGlobs: string[];
  claudeExcludes: string[];
  /** For one skill, and for all. */
  claudeListingCharacters: number;
  claudeListCharacters: number;
  /** Its `skillOverrides`. */
  claudeOverrides: Map<string, unknown>;
  /** Its `enabledPlugins`. */
  claudePlugins: Map<string, unknown>;
  /** The user has told Claude Code to read `AGENTS.md` beside `CLAUDE.md`. */
  claudeReadsBoth: boolean;
  reader: Reader;
}

export const loadSettingsOf = memo(async (context: CheckContext): Promise<LoadSettings> => {
  const reader = new Reader(context);
  const read = (...files: string[]): Promise<unknown[]> => Promise.all(files.map((file) => reader.data(file)));
  const [codex, gemini, openCode, claude] = await Promise.all([
    read('.codex/config.toml', '~/.codex/config.toml'),
    read('.gemini/settings.json', '~/.gemini/settings.json'),
    read('opencode.json', 'opencode.jsonc'),
    read('.claude/settings.local.json', '.claude/settings.json', '~/.claude/settings.json'),
  ]);
  const all = (files: unknown[], ...keys: string[]): unknown[] =>
    files.map((file) => valueAt(file, ...keys)).filter((value) => value !== undefined);
  const numberIn = (files: unknown[], key: string): number | undefined =>
    all(files, key).find((value) => typeof value === 'number');
  const geminiNames = stringsOf(all(gemini, 'context', 'fileName')[0]);
  const [claudeMode] = all(claude, 'pluginConfigs', 'cc-plugin-agents-md@builtin', 'options', 'instructionFiles');
  return {
    codexBytes: numberIn(codex, 'project_doc_max_bytes') ?? LIMITS.codexInstructionBytes,
    codexNames: ['AGENTS.override.md', 'AGENTS.md', ...stringsOf(all(codex, 'project_doc_fallback_filenames')[0])],
    codexListsDescriptions: all(codex, 'features', 'omit_skill_descriptions')[0] === false,
    geminiNames: geminiNames.length > 0 ? geminiNames : ['GEMINI.md'],
    openCodeGlobs: all(openCode, 'instructions').flatMap(stringsOf),
    claudeExcludes: all(claude, 'claudeMdExcludes').flatMap(stringsOf),
    claudeListingCharacters: numberIn(claude, 'skillListingMaxDescChars') ?? LIMITS.claudeListingCharacters,
    claudeListCharacters: CLAUDE_LIST_CHARACTERS * 100 * (numberIn(claude, 'skillListingBudgetFraction') ?? 0.01),
    // One person's choices must not pass for a change to the project.
    claudeOverrides: new Map(
      all(context.ignored.areChecked ? claude : claude.slice(1, 2), 'skillOverrides')
        .reverse()
        .flatMap(entriesOf),
    ),
    claudePlugins: new Map(all(claude, 'enabledPlugins').reverse().flatMap(entriesOf)),
    claudeReadsBoth: claudeMode === 'claude-md-and-agents-md',
    reader,
  };
});

/** By default one `CLAUDE.md` at or above a folder keeps Claude Code from reading any `AGENTS.md` there. */
export function claudeFileIn({ snapshot }: CheckContext, folder: string): string | undefined {
  return ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md']
    .map((name) => childOf(folder, name))
    .find((path) => snapshot.entry(path));
}
