import { addTo } from '../../../core/collections.ts';
import { memoByName } from '../../../core/memo.ts';
import { foldersUpFrom, parentOf } from '../../../core/paths.ts';
import { languageOf } from '../format/module.ts';
import type { Edge, Graph } from '../graph/graph.ts';
import { isProduct } from '../graph/sources.ts';

/** A folder with more of the project than this is counted by its parts. */
const LARGEST_SHARE = 0.4;

/** Divides by today's files, so that all points of a series speak of the same modules. */
export function moduleFinder(files: string[]): (path: string) => string {
  const sizes = new Map<string, number>();
  for (const folder of files.flatMap((path) => foldersUpFrom(parentOf(path))))
    sizes.set(folder, (sizes.get(folder) ?? 0) + 1);
  const ofFolder = memoByName(
    (folder) =>
      foldersUpFrom(folder).findLast((one) => (sizes.get(one) ?? 0) <= files.length * LARGEST_SHARE) ?? folder,
  );
  return (path) => ofFolder(languageOf(path) ? parentOf(path) : path) || '.';
}

export interface Coupling {
  outgoing: Edge[];
  incoming: Edge[];
}

/** For each module, the pairs of files with an import across its border. */
export function couplingIn(graph: Graph, moduleOf: (path: string) => string): (module: string) => Coupling {
  const [outgoing, incoming] = [new Map<string, Edge[]>(), new Map<string, Edge[]>()];
  for (const path of graph.own.filter(isProduct)) {
    for (const edge of new Map(graph.edgesFrom(path).map((one) => [one.to, one])).values()) {
      const isCode = graph.modules.has(edge.to) || languageOf(path) === 'go';
      if (!isCode || moduleOf(path) === moduleOf(edge.to)) continue;
      addTo(outgoing, moduleOf(path), edge);
      addTo(incoming, moduleOf(edge.to), edge);
    }
  }
  return (module) => ({ outgoing: outgoing.get(module) ?? [], incoming: incoming.get(module) ?? [] });
}

/** From 0, where others only depend on it, to 1. Undefined for a module that stands alone. */
export function instabilityOf({ outgoing, incoming }: Coupling): number | undefined {
  const all = outgoing.length + incoming.length;
  return all === 0 ? undefined : Math.round((outgoing.length / all) * 100) / 100;
}
