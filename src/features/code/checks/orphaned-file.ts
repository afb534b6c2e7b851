import type { Check, CheckContext } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import type { Evidence, Observation } from '../../../core/finding.ts';
import { isInside, nameOf, parentOf } from '../../../core/paths.ts';
import { listed } from '../../../core/text/phrases.ts';
import { wholeFile } from '../../../documents/edit.ts';
import { changeEvidence } from '../../../documents/evidence.ts';
import { entryTest } from '../dead-code/entries.ts';
import { namedFiles } from '../dead-code/named-files.ts';
import { type Graph, unitOf } from '../graph/graph.ts';
import { handedOver } from '../project-tools/handover.ts';
import { knipFindings } from '../project-tools/knip.ts';

const FEWEST_LOADED_BY_PLACE = 4;

export const orphanedFile: Check = {
  id: 'orphaned-file',
  category: 'dead-code',
  summary: 'Nothing imports or mentions a source file.',
  explanation: `Reads JavaScript, TypeScript, Python and Go. A file is alive if something imports it, a manifest names it, it is a test, a program or configuration, a framework loads it by its place, a computed import may load it, or any other file mentions it. In Go, only \`internal\` packages are judged.

- **warning**: none of that holds.
- **info**: hardly anything in its folder is imported, it offers nothing to import, or it has \`__all__\`.

After \`harness-gc trust\`, the project's own knip answers for JavaScript and TypeScript. There is no fix.`,
  needs: [],

  async find(context) {
    return handedOver(context, orphanedFiles, 'knip', async (tool) => (await knipFindings(context)(tool)).files);
  },
};

async function orphanedFiles(context: CheckContext, graph: Graph): Promise<Observation[]> {
  const isEntry = await entryTest(context, graph);
  const isImported = (path: string): boolean =>
    graph.edgesTo(unitOf(path)).some(({ from }) => unitOf(from) !== unitOf(path));
  const units = [
    ...groupBy(
      graph.own.filter((path) => !path.endsWith('_test.go')),
      unitOf,
    ).values(),
  ];
  const candidates = units.flatMap((files) =>
    files.some((path) => isImported(path) || isEntry(path)) ? [] : files.slice(0, 1),
  );
  const named = await namedFiles(context, graph, candidates, true);

  // A manifest that cannot be read may name any of its files as an entry point.
  const unknown = graph.problems
    .filter(({ file }) => nameOf(file) === 'package.json')
    .map(({ file }) => parentOf(file));
  const orphans = candidates.filter((path) => !named.has(path) && !unknown.some((folder) => isInside(path, folder)));
  const [byFolder, orphansByFolder] = [groupBy(graph.own, parentOf), groupBy(orphans, parentOf)];
  const found = orphans.map(async (path): Promise<Observation> => {
    const [all = 0, alone = 0] = [byFolder, orphansByFolder].map((files) => files.get(parentOf(path))?.length);
    const doubt =
      alone >= FEWEST_LOADED_BY_PLACE && alone >= all * 0.75
        ? 'hardly anything in its folder is imported, so something may load these files by their place'
        : await doubtFromText(context, path);
    return {
      severity: doubt ? 'info' : 'warning',
      ...wholeFile(path),
      message: `nothing imports or mentions this ${unitOf(path) === path ? 'file' : 'package'}`,
      evidence: [...(await evidenceFor(context, graph, path)), ...(doubt ? [{ text: `not certain: ${doubt}` }] : [])],
    };
  });
  return Promise.all(found);
}

async function doubtFromText({ snapshot, policy }: CheckContext, path: string): Promise<string | undefined> {
  if (/\.(?:vue|svelte|astro|go)$/.test(path)) return undefined;
  const text = Buffer.from(await snapshot.read(path, policy.limits.maxFileBytes)).toString();
  if (/^__all__\b/m.test(text)) return 'it declares a public interface, so other projects may import it';
  return /^(?:module\.exports|exports\.|export |class |def |async def |[A-Z_]+ ?[:=])/m.test(text)
    ? undefined
    : 'it offers nothing to import, so it may be a script that people run';
}

async function evidenceFor({ history }: CheckContext, graph: Graph, path: string): Promise<Evidence[]> {
  const [last] = (await history.past()).changesTo(path);
  const dependents = unique(graph.edgesFrom(path).map(({ to }) => to)).filter((to) =>
    graph.edgesTo(to).every(({ from }) => from === path),
  );
  return [
    ...(last ? [changeEvidence('last changed', last)] : []),
    ...(dependents.length > 0 ? [{ text: `it alone imports ${listed(dependents)}` }] : []),
  ];
}
