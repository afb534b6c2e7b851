import type { Check } from '../../../core/check.ts';
import { duplicateNotes } from '../notes/duplicate-notes.ts';
import { graphsOf } from '../notes/graphs.ts';
import { memoryOutcome } from '../notes/outcome.ts';
import { hasLog } from '../reflections/places.ts';

export const duplicateMemory: Check = {
  id: 'duplicate-memory',
  category: 'memory',
  summary: 'An agent is told the same thing twice.',
  explanation: `Reads instruction files, rules, Claude Code's memory folders, the reflection log and the graph of the MCP memory server. Two files are compared only if one host loads both at the start.

- **warning**, for any of these:
  - A bullet or paragraph repeats another of its list or section, word for word or nearly.
  - A third or more of a file is also in one that loads with it.
  - A reflection repeats the task and the lesson of another.
  - An entity, observation or relation is in the graph twice.
- **info**: a statement stands under two headings or in two files. Each may need it, so there is no fix.
- **info**: a passage of whole paragraphs, lists, tables or code blocks loads twice at every start, word for word. Its fix removes the copy, if every host that loads it also loads the original.

Copies for different hosts, steps of procedures, and sections side by side that each need the sentence are fine. The same surprise in another task is a recurrence, not a duplicate.

It is safe to remove a bullet that repeats the one just before it outside a procedure, to merge an exact duplicate of a reflection into the archive, and to merge graph records that differ only in their observations. Any other removal is for review.`,
  needs: [],

  async find(context) {
    const [notes, { graphs }] = await Promise.all([duplicateNotes(context), graphsOf(context)]);
    const inLog = hasLog(context)
      ? await (await import('../reflections/duplicates.ts')).duplicateReflections(context)
      : [];
    const inGraphs =
      graphs.length > 0 ? graphs.flatMap((await import('../notes/graph-faults.ts')).graphDuplicates) : [];
    return memoryOutcome(context, [...notes, ...inLog, ...inGraphs]);
  },
};
