import type { CheckContext, Problem } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { memo } from '../../../core/memo.ts';
import { isForeign } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { stringsOf, valueAt } from '../../../formats/data.ts';
import { resolveScript, serverFilesOf } from '../../loading/index.ts';
import { GRAPH_NAMES, type Graph, readGraph } from '../format/memory-graph.ts';

/** The files that a server's settings name, and those with the usual name that hold a graph. */
export const graphsOf = memo(async (context: CheckContext): Promise<{ graphs: Graph[]; problems: Problem[] }> => {
  const configured: string[] = [];
  for (const { settings, origin, servers } of (await serverFilesOf(context)).serverFiles) {
    const data = await new Reader(context).data(settings.name);
    const values = servers.flatMap(({ keys }) =>
      ['env', 'environment'].flatMap((key) => stringsOf(valueAt(data, ...keys.map(String), key, 'MEMORY_FILE_PATH'))),
    );
    configured.push(...values.flatMap((value) => resolveScript(context, origin, [], value)?.path ?? []));
  }
  const named = [...GRAPH_NAMES, ...GRAPH_NAMES.flatMap((name) => context.snapshot.paths.named(name))].filter(
    (path) => !isForeign(path),
  );
  const reader = new Reader(context);
  const files = await Promise.all([
    ...configured.map((path) => reader.text(path)),
    ...named.map((path) => new Reader(context).text(path)),
  ]);
  const isGraph = (text: string): boolean => /^[ \t]*\{.*"type":\s*"(?:entity|relation)"/m.test(text.slice(0, 100_000));
  const graphs = unique(files).flatMap((file) => (file && isGraph(file.text) ? readGraph(file) : []));
  return { graphs, problems: reader.problems };
});
