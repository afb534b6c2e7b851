import type { Check, CheckContext } from '../../../core/check.ts';
import { groupBy, unique, uniqueBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { placeOf } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import { entryTest } from '../dead-code/entries.ts';
import { isSearchable, scanMentions } from '../dead-code/mentions.ts';
import { namedFiles } from '../dead-code/named-files.ts';
import { exportsOfGo } from '../format/go.ts';
import { exportsOfJavaScript } from '../format/javascript.ts';
import { type Export, languageOf } from '../format/module.ts';
import { exportsOfPython } from '../format/python.ts';
import { type Graph, unitOf } from '../graph/graph.ts';
import { readEach } from '../graph/sources.ts';
import { handedOver } from '../project-tools/handover.ts';
import { knipFindings } from '../project-tools/knip.ts';

interface Candidate extends Export {
  file: string;
}

const READERS = { javascript: exportsOfJavaScript, python: exportsOfPython, go: exportsOfGo };
/** A framework calls these by their prefix. */
const HOOK = /^(?:pytest_|on_|do_|visit_|handle_|setup$|main$)/;

export const unusedExport: Check = {
  id: 'unused-export',
  category: 'dead-code',
  summary: 'No other file uses an exported name.',
  explanation: `Reads JavaScript, TypeScript, Python and Go. A name is alive if any other file has it, in code or in text, if an entry point hands it on, if its module is imported whole, or if a comment marks it \`@public\`. In Python and Go, a name that its own file uses is alive too, and so is anything decorated or derived.

- **warning**: none of that holds.
- **info**: it is a type that its own file uses, perhaps in a signature.

After \`harness-gc trust\`, the project's own knip answers for JavaScript and TypeScript. There is no fix.`,
  needs: [],

  async find(context) {
    return handedOver(context, unusedExports, 'knip', async (tool) => (await knipFindings(context)(tool)).exports);
  },
};

async function unusedExports(context: CheckContext, graph: Graph): Promise<Observation[]> {
  const isEntry = await entryTest(context, graph);
  const exported: Candidate[] = [];
  await readEach(
    context,
    graph.own.filter((file) => !isEntry(file) && graph.edgesTo(unitOf(file)).length > 0),
    ({ path, text }) => {
      for (const one of READERS[languageOf(path) ?? 'go'](path, text)) exported.push({ ...one, file: path });
    },
  );
  const all = exported.filter(
    ({ file, name }) =>
      !HOOK.test(name) && isSearchable(name) && !graph.edgesTo(file).some(({ names }) => names.includes(name)),
  );
  const unnamed = await withoutMentioned(context, all);
  // An entry point hands its exports to the world, and with `export *` those of other files too.
  const sources = (file: string): string[] =>
    graph
      .edgesTo(file)
      .filter(({ handsOn }) => handsOn === 'all')
      .map(({ from }) => from);
  const outletsOf = (file: string): string[] => {
    const outlets = new Set([file]);
    for (const outlet of outlets) for (const source of sources(outlet)) outlets.add(source);
    return [...outlets];
  };
  const outlets = unique(unique(unnamed.map(({ file }) => file)).flatMap(outletsOf));
  const named = await namedFiles(
    context,
    graph,
    outlets.filter((file) => unitOf(file) === file),
    false,
  );
  const isOpen = (file: string): boolean =>
    isEntry(file) ||
    named.has(file) ||
    graph.edgesTo(unitOf(file)).length === 0 ||
    graph
      .edgesTo(file)
      .some(
        ({ names, from }) => names.includes('*') && (languageOf(from) !== 'python' || from.endsWith('__init__.py')),
      );

  const reader = new Reader(context);
  const found = [...groupBy(unnamed, ({ file }) => file)].map(async ([path, unused]): Promise<Observation[]> => {
    const file = outletsOf(path).some(isOpen) ? undefined : await reader.text(path);
    if (!file) return [];
    const code = file.text.replace(/^[ \t]*(?:\/\/|\/?\*|#).*/gm, '');
    return uniqueBy(unused, ({ name }) => name).flatMap(({ name, offset, isType }): Observation[] => {
      const isUsedHere = name !== 'default' && (code.match(new RegExp(`\\b${name}\\b`, 'g'))?.length ?? 0) > 1;
      // Only JavaScript has a keyword to take away.
      if (isUsedHere && languageOf(path) !== 'javascript') return [];
      if (/@(?:public|api|beta)\b[^/]*\/\s*[\w ]*$/.test(file.text.slice(Math.max(offset - 400, 0), offset))) return [];
      const what = name === 'default' ? 'the default export' : name;
      return [
        {
          severity: isUsedHere && isType ? 'info' : 'warning',
          ...placeOf(file, { start: offset, end: offset + name.length }),
          message: isUsedHere ? `${what} is exported, and no other file uses it` : `nothing uses ${what}`,
          evidence: [
            {
              text:
                name === 'default'
                  ? 'no import of this file takes it'
                  : 'no other file has this name, in code or in text',
            },
          ],
        },
      ];
    });
  });
  return (await Promise.all(found)).flat();
}

async function withoutMentioned(context: CheckContext, candidates: Candidate[]): Promise<Candidate[]> {
  const byName = groupBy(
    candidates.filter(({ name }) => name !== 'default'),
    ({ name }) => name,
  );
  const mentioned = new Set<Candidate>();
  await scanMentions(context, byName.keys(), ({ word, file }) => {
    const same = byName.get(word) ?? [];
    for (const one of same) if (one.file !== file) mentioned.add(one);
    return same.every((one) => mentioned.has(one)) ? 'enough' : undefined;
  });
  return candidates.filter((one) => !mentioned.has(one));
}
