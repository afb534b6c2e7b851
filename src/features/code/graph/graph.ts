import type { Files, Problem } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { parentOf } from '../../../core/paths.ts';
import { placeOf, wholeFile } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Import, languageOf, type Module } from '../format/module.ts';
import { modulesOf } from './modules.ts';
import { goResolver } from './resolve-go.ts';
import { javaScriptResolver } from './resolve-javascript.ts';
import { pythonResolver } from './resolve-python.ts';
import { isWritten } from './sources.ts';

export interface Edge extends Import {
  from: string;
  /** A file, or the folder of a Go package. */
  to: string;
}

/** The imports that stay inside the project. */
export interface Graph {
  modules: Map<string, Module>;
  edges: Edge[];
  edgesFrom(file: string): Edge[];
  edgesTo(target: string): Edge[];
  /** The files that can have a finding: neither generated nor somebody else's. */
  own: string[];
  problems: Problem[];
}

export const NO_GRAPH = 'no JavaScript, TypeScript, Python or Go: imports are read in these languages only';

/** What an import of this file names. */
export function unitOf(path: string): string {
  return languageOf(path) === 'go' ? parentOf(path) : path;
}

export const graphOf = memo(async (files: Files): Promise<Graph> => {
  const reader = new Reader(files);
  const { modules, problems } = await modulesOf(files);
  const languages = new Set([...modules.keys()].map(languageOf));
  const resolvers = {
    javascript: languages.has('javascript') ? await javaScriptResolver(files, reader) : undefined,
    python: languages.has('python') ? pythonResolver(files.snapshot.paths) : undefined,
    go: languages.has('go') ? await goResolver(files, reader) : undefined,
  };

  const edges: Edge[] = [];
  for (const [from, { imports }] of modules) {
    const resolve = resolvers[languageOf(from) ?? 'go'];
    for (const one of imports) {
      for (const to of resolve?.(from, one).filter((target) => target !== from) ?? []) {
        const target = modules.get(to);
        // The compiler drops an import of nothing but types, with or without the keyword.
        const isOfTypes =
          /\.d\.[cm]?ts$/.test(from) ||
          (target && one.names.length > 0 && one.names.every((name) => target.types.has(name)));
        edges.push({ ...one, from, to, timing: isOfTypes ? 'type' : one.timing });
      }
    }
  }
  const [byFrom, byTo] = [groupBy(edges, ({ from }) => from), groupBy(edges, ({ to }) => to)];
  return {
    modules,
    edges,
    edgesFrom: (file) => byFrom.get(file) ?? [],
    edgesTo: (target) => byTo.get(target) ?? [],
    own: [...modules].filter(([path, { isGenerated }]) => !isGenerated && isWritten(path)).map(([path]) => path),
    problems: [...problems, ...reader.problems.filter(({ file }) => isWritten(file))],
  };
});

export async function placeOfEdge(
  files: Files,
  { from, offset, specifier }: Edge,
): Promise<Pick<Observation, 'file' | 'line' | 'column' | 'subject'>> {
  const file = await new Reader(files).text(from);
  return file ? placeOf(file, { start: offset, end: offset + specifier.length }) : wholeFile(from);
}
