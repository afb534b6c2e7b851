import { join } from 'node:path';
import * as z from 'zod';
import { openProject } from '../../engine/project.ts';
import { LOG_PLACES, openLog, requireArchive, selectEntries } from '../../features/memory/index.ts';
import { listRules } from '../../features/rules/index.ts';
import { HARNESS_FILES } from '../../formats/harness-md/harness.ts';
import { entryRef } from '../cli/commands/reflections/entry-json.ts';
import { Bounds, cutSchema } from './bounds.ts';
import { READS, type Toolbox } from './toolbox.ts';

const LONGEST_ENTRY = 10_000;

export function addReadingTools(toolbox: Toolbox): void {
  const { env, now } = toolbox.options;
  const where = { cwd: toolbox.root, env, now };
  const inRoot = (paths: string[]): string[] => paths.map((path) => join(toolbox.root, path));

  toolbox.add(
    'gc_rules',
    {
      title: 'List the rules',
      description:
        "Lists the project's garbage-collection rules, and which are due. A due rule that needs judgement has a brief, which you can carry out yourself. Runs nothing.",
      inputSchema: z.strictObject({ due: z.boolean().optional().describe('Only the rules that are due.') }),
      outputSchema: z.object({
        file: z.string().nullable(),
        rules: z.array(
          z.looseObject({
            name: z.string(),
            enabled: z.boolean(),
            frequency: z.string(),
            enforcement: z.string(),
            autoFix: z.boolean(),
            binding: z.enum(['check', 'command', 'agent', 'none']),
            lastRun: z.string().nullable(),
            due: z.boolean(),
            checks: z.array(z.string()).describe('What gc_check takes as "only".'),
            brief: z.string().optional(),
          }),
        ),
        cut: cutSchema,
      }),
      annotations: READS,
      subjects: inRoot(HARNESS_FILES),
    },
    async ({ due }) => {
      const { file, rules } = await listRules(await openProject(where), where.env, true);
      const bounds = new Bounds();
      const wanted = rules.filter((rule) => !due || rule.due).sort((a, b) => Number(b.due) - Number(a.due));
      return {
        file,
        rules: bounds.take(
          wanted.map((rule) => ({ ...rule })),
          'rules',
          'Ask for those that are due.',
          undefined,
          4000,
        ),
        cut: bounds.cut,
      };
    },
  );

  toolbox.add(
    'reflections_read',
    {
      title: 'Read the reflection log',
      description:
        'Reads the newest lessons of earlier work, or those on a topic, within the bounds that the project has set.',
      inputSchema: z.strictObject({
        about: z.string().optional().describe('The entries on this topic, the most relevant first.'),
        all: z.boolean().optional().describe('Also those outside the bounds.'),
        include_archived: z.boolean().optional(),
        limit: z.int().min(1).optional().describe('The most entries.'),
      }),
      outputSchema: z.object({
        entries: z.array(
          z.object({
            id: z.string(),
            date: z.string().nullable(),
            file: z.string(),
            line: z.int(),
            task: z.string(),
            text: z.string(),
          }),
        ),
        total: z.int(),
        notes: z.array(z.string()),
        cut: cutSchema,
      }),
      annotations: READS,
      subjects: inRoot(LOG_PLACES),
    },
    async ({ about, all, include_archived: includeArchived, limit }) => {
      const { context, notes } = await openLog(where);
      if (includeArchived) await requireArchive(context);
      const { entries, total } = await selectEntries(context, { about, all, includeArchived });
      const bounds = new Bounds();
      if (about === undefined && entries.length < total)
        bounds.cut.push(`${total - entries.length} older entries, by the project's bounds. "all" reads them.`);
      const told = bounds.take(notes, 'notes', '', 10);
      const texts = entries.map((entry) => ({ ...entryRef(entry), text: entry.main.file.slice(entry.main) }));
      return {
        entries: bounds.take(texts, 'entries', 'Ask for a topic with "about".', limit, LONGEST_ENTRY),
        total,
        notes: told,
        cut: bounds.cut,
      };
    },
  );
}
