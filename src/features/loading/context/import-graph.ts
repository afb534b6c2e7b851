import type { CheckContext, Problem } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { memo } from '../../../core/memo.ts';
import { foldersUpFrom, HOME, isInside, joinPath, nameOf, parentOf } from '../../../core/paths.ts';
import { type Located, locate } from '../../../core/snapshot/locate.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import type { FoundAgentFile } from '../../../documents/agent-files.ts';
import { discover } from '../../../documents/discover.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { templateAround } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { HOSTS, type Host, hopsOf } from '../../../formats/hosts/hosts.ts';
import { type Import, importsOf } from '../../../formats/markdown/imports.ts';
import { type Markdown, parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { claudeFileIn, isSetUpFor, type LoadSettings, loadSettingsOf } from './setup.ts';

/** A file whose `@path` words a host follows. */
export interface Importer {
  path: string;
  markdown: Markdown;
  /** The folder that the agent file at the start of its chain is about. */
  home: string;
  /** The shortest chain of imports that leads here, from the agent file to this one. */
  chain: string[];
  edges: Edge[];
}

export interface Edge {
  word: Import;
  /** Where the host looks. Undefined outside the project. */
  wanted: string | undefined;
  target: Located | undefined;
  /** The punctuation that the host takes for a part of the name, so that it loads nothing. */
  stuck: string;
}

export interface ImportGraph {
  host: Host;
  importers: Map<string, Importer>;
}

export const importGraphsOf = memo(
  async (context: CheckContext): Promise<{ graphs: ImportGraph[]; problems: Problem[] }> => {
    const [{ agentFiles }, settings] = await Promise.all([discover(context), loadSettingsOf(context)]);
    const reader = new Reader(context);
    const candidates = agentFiles.filter(
      ({ kind, name }) => (kind === 'instructions' || kind === 'rule') && !templateAround(name),
    );
    const graphs = await Promise.all(
      [HOSTS.claude, HOSTS.gemini, HOSTS.cursor, HOSTS.copilot].map((host) => {
        const roots = candidates.filter((file) => startsImports(context, settings, host, file));
        return follow(context.snapshot, reader, host, roots);
      }),
    );
    return { graphs, problems: reader.problems };
  },
);

export function loadedBy({ target, stuck }: Edge): string | undefined {
  return target?.kind === 'file' && stuck === '' ? target.path : undefined;
}

function startsImports(
  context: CheckContext,
  settings: LoadSettings,
  host: Host,
  { name, home }: FoundAgentFile,
): boolean {
  if (host.id === 'cursor') return /(?:^|\/)\.cursor\/rules\/.*\.mdc$/.test(name);
  if (host.id === 'copilot')
    return isSetUpFor(context, host) && ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md'].includes(name);
  if (host.id === 'gemini')
    return settings.geminiNames.includes(nameOf(name)) && (home !== HOME || name.startsWith('~/.gemini/'));
  if (/(?:^|\/)(?:CLAUDE(?:\.local)?|\.claude\/rules\/.*)\.md$/.test(name)) return true;
  if (nameOf(name) !== 'AGENTS.md' || home === HOME || !isSetUpFor(context, host)) return false;
  return settings.claudeReadsBoth || !foldersUpFrom(home).some((folder) => claudeFileIn(context, folder));
}

/** Breadth first, so that each file is reached by its shortest chain. */
async function follow(snapshot: Snapshot, reader: Reader, host: Host, roots: FoundAgentFile[]): Promise<ImportGraph> {
  const importers = new Map<string, Importer>();
  const pending = roots.map(({ name, path, home }) => ({ name, path, home, above: [] as string[] }));
  for (const { name, path, home, above } of pending) {
    const markdown = importers.has(path) ? undefined : await reader.parse(path, parseMarkdown);
    if (!markdown) continue;
    // Cursor's `@` is a mention of a file of the workspace. The others start from the file that holds the word.
    const bases = unique(host.id === 'cursor' ? [home, '', parentOf(path)] : [parentOf(path), parentOf(name)]);
    const edges = importsOf(markdown)
      .filter((word) => isSeenBy(host, word))
      .map((word) => ({ word, ...resolve(snapshot, bases, word.path), stuck: stuckTo(host, word) }));
    const chain = [...above, path];
    importers.set(path, { path, markdown, home, chain, edges });
    if (chain.length > hopsOf(host)) continue;
    for (const next of edges.map(loadedBy)) {
      if (next && (isMarkdown(next) || /\.txt$|(?:^|\/)\.?[^./]+$/.test(next)))
        pending.push({ name: next, path: next, home, above: chain });
    }
  }
  return { host, importers };
}

/** Claude Code looks inside emphasis. Gemini CLI and Copilot CLI want a space before the `@`. None expands a glob. */
function isSeenBy({ id }: Host, { leading, path, trailing }: Import): boolean {
  if (
    /[{}$]/.test(path) ||
    /^[<[]/.test(trailing) ||
    (trailing[0] === '*' && !leading.includes('*') && /[/_-]$/.test(path))
  )
    return false;
  return leading === '' || id === 'cursor' || (id === 'claude' && leading.endsWith('*'));
}

function stuckTo({ id }: Host, { trailing }: Import): string {
  return id === 'cursor' || id === 'copilot' ? '' : id === 'claude' ? trailing.replace(/[*`<|].*/, '') : trailing;
}

function resolve(snapshot: Snapshot, bases: string[], written: string): Pick<Edge, 'wanted' | 'target'> {
  const isInHome = isInside(written, HOME);
  const paths = (isInHome ? [''] : bases).map((base) => {
    const path = written.startsWith('/') ? undefined : joinPath(base, written);
    const isUsers = isInHome || isInside(base, HOME);
    return path === undefined || (isUsers && !(isInside(path, HOME) && snapshot.entry(HOME))) ? undefined : path;
  });
  const target = paths.map((path) => (path === undefined ? undefined : locate(snapshot, path))).find(Boolean);
  return { wanted: paths[0], target };
}

/** With nothing else on its line, a word is meant as an import and not as a mention. */
export function standsAlone({ markdown: { file } }: Importer, word: Import): boolean {
  const line = file.lineAround(word.start);
  return /^[\s>*+-]*@[\s*]*$/.test(file.text.slice(line.start, word.start) + file.text.slice(word.end, line.end));
}
