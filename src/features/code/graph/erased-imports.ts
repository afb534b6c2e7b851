import type { Files } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { nameOf } from '../../../core/paths.ts';
import type { Edge } from './graph.ts';
import { readEach } from './sources.ts';

const KEEPS_IMPORTS = /"(?:verbatimModuleSyntax|preserveValueImports)"\s*:\s*true/;

/** The imports that TypeScript drops since their names are used only as types. It takes a whole parse of each file. */
export async function erasedAmong(files: Files, edges: Edge[]): Promise<Set<Edge>> {
  const sources = unique(edges.map(({ from }) => from)).filter((path) => /\.[cm]?tsx?$/.test(path));
  if (sources.length === 0) return new Set();
  let isKept = false;
  const configs = files.snapshot.paths.files.filter((path) => /^tsconfig.*\.json$/.test(nameOf(path)));
  await readEach(files, configs, ({ text }) => {
    isKept ||= KEEPS_IMPORTS.test(text);
  });
  if (isKept) return new Set();

  const { importsUsedAsTypes } = await import('../format/javascript.ts');
  const offsets = new Map<string, number[]>();
  await readEach(files, sources, ({ path, text }) => offsets.set(path, importsUsedAsTypes(path, text)));
  return new Set(edges.filter(({ from, offset }) => offsets.get(from)?.includes(offset)));
}
