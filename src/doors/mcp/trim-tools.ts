import * as z from 'zod';
import { trimScope } from '../../engine/options.ts';
import { loadTrim } from '../../features/trim/index.ts';
import { Bounds, cutSchema } from './bounds.ts';
import { CHANGES, type Toolbox } from './toolbox.ts';

export function addTrimTools(toolbox: Toolbox): void {
  toolbox.add(
    'gc_trim',
    {
      title: 'Trim what loads at every start',
      description:
        'Lists the sections of the instructions that load at every start, each with its tokens and a verdict. With execute, moves those that are seldom needed to pages, word for word, and leaves a pointer. Show the user the preview first.',
      inputSchema: trimScope.omit({ sectionIds: true }).extend({ section_ids: trimScope.shape.sectionIds }),
      outputSchema: z.object({
        executed: z.boolean(),
        runId: z.string().optional().describe('What gc_undo takes.'),
        hosts: z.array(z.looseObject({ host: z.string(), tokensBefore: z.int(), tokensAfter: z.int() })),
        sections: z.array(z.looseObject({ id: z.string(), verdict: z.enum(['keep', 'move']), reason: z.string() })),
        notes: z.array(z.string()),
        cut: cutSchema,
      }),
      annotations: CHANGES,
    },
    async ({ section_ids: sectionIds, ...input }, signal) => {
      const { runTrim, trimJson } = await loadTrim();
      const { root, options } = toolbox;
      const { trimmed, problems, notes, ...run } = await runTrim({
        ...input,
        sectionIds,
        cwd: root,
        env: options.env,
        signal,
      });
      const { hosts, sections } = trimJson(trimmed);
      const ordered = sections.toSorted(
        (a, b) => Number(b.verdict === 'move') - Number(a.verdict === 'move') || b.tokens - a.tokens,
      );
      const bounds = new Bounds();
      return {
        ...run,
        hosts,
        sections: bounds.take(ordered, 'sections', 'Name one file in paths.', 60),
        notes: [...problems.map(({ message, hint }) => `${message} ${hint}`), ...notes],
        cut: bounds.cut,
      };
    },
  );
}
