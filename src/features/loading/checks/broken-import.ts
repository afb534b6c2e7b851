import type { Check, CheckContext } from '../../../core/check.ts';
import { uniqueBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { discover } from '../../../documents/discover.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { placeOf, textFix } from '../../../documents/edit.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import { brokenLinks } from '../context/broken-links.ts';
import {
  type Edge,
  type Importer,
  type ImportGraph,
  importGraphsOf,
  loadedBy,
  standsAlone,
} from '../context/import-graph.ts';

export const brokenImport: Check = {
  id: 'broken-import',
  category: 'harness',
  summary: 'An `@import` or a symbolic link loads nothing.',
  explanation: `Resolves each \`@path\` as its host does. Claude Code and Gemini CLI start from the folder of the file that holds it, so a path that works only from the root is broken. Cursor starts from the workspace.

- **error**: the file is not there, it lies beyond the host's last hop (4 in Claude Code, 5 in Gemini CLI), or a link to an agent file or folder leads nowhere.
- **warning**: the import closes a cycle, names a folder, or has punctuation stuck to it. Or a file holds only another's name, with no \`@\`.
- **info**: the text gives it as an example or as optional, or a tool seems to make the link's target on each machine.

Package names, user names and files that git ignores are not reported.

The fix is safe when the file's content can be followed to one present name, or when the file exists from exactly one other folder. Repointing a link is for review. A similar name is only suggested.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await brokenImports(context), 'no instruction files');
  },
};

async function brokenImports(context: CheckContext): Promise<Examined> {
  const { graphs: all, problems } = await importGraphsOf(context);
  const graphs = all.filter(({ host }) => host.cliImportHops === undefined);
  const judged = await Promise.all(
    graphs.flatMap((graph) => {
      const closing = edgesThatCloseCycles(graph);
      return [...graph.importers.values()].flatMap((importer) =>
        importer.edges.map((edge) => judge(context, graph, importer, edge, closing.get(edge))),
      );
    }),
  );
  // Two hosts may follow the same word.
  const found = uniqueBy(
    judged.filter((one) => one !== undefined),
    ({ file, line, column }) => `${file}:${line}:${column}`,
  );
  const { agentFiles } = await discover(context);
  return {
    observations: [...found, ...(await brokenLinks(context, agentFiles))],
    files: graphs.flatMap(({ importers }) => [...importers.keys()]),
    problems,
  };
}

async function judge(
  context: CheckContext,
  { host, importers }: ImportGraph,
  importer: Importer,
  { word, wanted, target, stuck }: Edge,
  cycle: string[] | undefined,
): Promise<Observation | undefined> {
  if (!target) {
    if (wanted === undefined) return undefined;
    return (await import('../context/missing-import.ts')).judgeMissingImport(context, host, importer, word, wanted);
  }
  if (host.importHops === undefined || target.kind === 'unknown') return undefined;
  const { file } = importer.markdown;
  const isAlone = standsAlone(importer, word);
  const about = (message: string, text: string): Omit<Observation, 'severity'> => ({
    ...placeOf(file, word),
    message: `@${word.path} ${message}`,
    evidence: [{ text }],
  });

  if (target.kind === 'folder') {
    const found = about('loads nothing: it is a folder', `${host.name} imports single files only`);
    return word.path.includes('/') ? { severity: isAlone ? 'warning' : 'info', ...found } : undefined;
  }
  if (cycle) {
    const isMention = !isAlone && target.path === importer.path;
    return {
      severity: isMention ? 'info' : 'warning',
      ...about('closes a cycle of imports, so it adds nothing', cycle.join(' → ')),
    };
  }
  if (importers.has(target.path)) return undefined;
  if (stuck !== '') {
    const found = about(
      `loads nothing, because of the "${stuck}" after it`,
      `${host.name} reads the name up to the next space`,
    );
    const fix = textFix(file, [{ span: { start: word.end, end: word.end }, text: ' ' }], false, []);
    return { severity: isMarkdown(target.path) && /^[,:;]$/.test(stuck) ? 'warning' : 'info', ...found, fix };
  }
  if (importer.chain.length <= host.importHops) return undefined;
  const message = `loads nothing: ${host.name} follows only ${host.importHops} imports in a row`;
  return { severity: 'error', ...about(message, [...importer.chain, target.path].join(' → ')) };
}

function edgesThatCloseCycles({ importers }: ImportGraph): Map<Edge, string[]> {
  const closing = new Map<Edge, string[]>();
  const seen = new Set<string>();
  function visit(path: string, above: string[]): void {
    if (seen.has(path) || above.length > 100) return;
    seen.add(path);
    const chain = [...above, path];
    for (const edge of importers.get(path)?.edges ?? []) {
      const next = loadedBy(edge);
      if (next === undefined) continue;
      if (chain.includes(next)) closing.set(edge, [...chain.slice(chain.indexOf(next)), next]);
      else visit(next, chain);
    }
  }
  for (const path of importers.keys()) visit(path, []);
  return closing;
}
