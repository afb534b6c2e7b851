import { missingReferencesOf } from '../../../claims/paths/stale-references.ts';
import type { Check, CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { memoryFoldersOf } from '../../../documents/memory-folders.ts';
import { Reader } from '../../../documents/reader.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { graphsOf } from '../notes/graphs.ts';

export const memoryIndex: Check = {
  id: 'memory-index',
  category: 'memory',
  summary: 'A memory index does not match what it indexes.',
  explanation: `Reads Claude Code's memory folders (those of subagents, and with \`--user\` the project's own), the graph of the MCP memory server, and the topic index of the reflection log if there is one.

- **error**: \`MEMORY.md\` links to a missing file or runs past the 200 lines or 25 KB that load, or a line of the graph is not JSON.
- **warning**: a file is not in its index, a relation has an end that is no entity, or the topic index lacks a topic or lists one that the log does not have.

A path in a note is judged as by \`stale-path\`, where history proves it gone.

Adding new topics and following a renamed path are safe fixes. The others are for review.`,
  needs: [],

  async find(context) {
    const reader = new Reader(context);
    const [folders, { graphs, problems }] = await Promise.all([memoryFoldersOf(context), graphsOf(context)]);
    const found = await Promise.all([
      ...folders.map(async (folder) => (await import('../notes/folder-index.ts')).judgeFolder(context, reader, folder)),
      folders.length > 0 ? staleInNotes(context) : [],
    ]);
    const { index } = context.policy.reflections;
    const hasIndex = locate(context.snapshot, index) !== undefined;
    const observations = [
      ...found.flat(),
      ...(graphs.length > 0 ? graphs.flatMap((await import('../notes/graph-faults.ts')).graphFaults) : []),
      ...(hasIndex ? await topicFaults(context, reader) : []),
    ];
    const files = [
      ...folders.flatMap((folder) => folder.files),
      ...graphs.map(({ file }) => file.path),
      ...(hasIndex ? [index] : []),
    ];
    return outcomeInScope(
      context,
      { observations, files, problems: [...problems, ...reader.problems] },
      'no memory index',
    );
  },
};

/** The links of an index are judged against its own folder instead. */
async function staleInNotes(context: CheckContext): Promise<Observation[]> {
  const missing = await missingReferencesOf(context);
  return missing
    .filter(({ facts: { document, reference } }) => document.kind === 'memory' && reference.form !== 'link')
    .map(({ observation }) => observation);
}

async function topicFaults(context: CheckContext, reader: Reader): Promise<Observation[]> {
  const { deadTopics, newTopics, topicIndexOf } = await import('../reflections/topic-index.ts');
  const file = await topicIndexOf(context, reader);
  return file ? [...(await deadTopics(context, file)), ...(await newTopics(context, file))] : [];
}
