import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod';
import { UserError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import type { CheckReport } from '../../core/report.ts';
import { lineOrWithheld } from '../../core/secrets/unknown.ts';
import { overlay } from '../../core/snapshot/overlay.ts';
import { type CheckOptions, openAndExamine } from '../../engine/check.ts';
import type { Examination } from '../../engine/examine.ts';
import { keptCheck } from '../../engine/kept/kept-check.ts';
import { listRuns } from '../../engine/log.ts';
import { checkScope, execute, findingIds, fixScope, runId as run_id } from '../../engine/options.ts';
import { findRoot } from '../../engine/root.ts';
import { planUndo, undoRun } from '../../engine/undo.ts';
import { findStore } from '../../features/twining/index.ts';
import { diffLines } from '../../report/diff.ts';
import { fixSummary } from '../../report/fix.ts';
import { planJson } from '../../report/json.ts';
import { aroundChanges } from '../../report/long-lines.ts';
import { plain } from '../../report/paint.ts';
import { countOf } from '../../report/wording.ts';
import { below } from '../../system/machine.ts';
import { startFix } from '../cli/fix-steps.ts';
import { Bounds, cutSchema } from './bounds.ts';
import { boundsFor, listing, listingSchema, NARROW, paging } from './listing.ts';
import { CHANGES, READS, redacted, type Toolbox } from './toolbox.ts';

type Checked = Pick<Examination, 'project' | 'report'>;

const strings = z.array(z.string());
const applied = { executed: z.boolean(), runId: z.string().optional().describe('What gc_undo takes.') };

export function addCheckTools(toolbox: Toolbox): void {
  toolbox.add(
    'gc_check',
    {
      title: 'Find stale instructions',
      description:
        'Finds dead paths, commands, hooks and memory in what agents load, with the evidence. For a source file in paths, lists the instructions that speak of it. Changes nothing.',
      inputSchema: checkScope.extend(paging),
      outputSchema: listingSchema,
      annotations: READS,
    },
    async (input) => {
      const present = async ({ project, report }: Checked): ReturnType<typeof listing> =>
        redacted(await listing(project, report, input, boundsFor(input)));
      return keptCheck(await optionsOf(toolbox, input), { key: ['mcp', input], load: async () => present });
    },
  );

  toolbox.add(
    'gc_fix',
    {
      title: 'Fix stale instructions',
      description:
        'Shows the safe fixes as a diff, and with execute applies them and lists what is left. A fix of the kind "review" needs its id, and the consent of the user.',
      inputSchema: fixScope.extend({ finding_ids: findingIds, ...paging }),
      outputSchema: listingSchema.extend({
        ...applied,
        fixed: z.int().describe('How many findings the plan fixes.'),
        left: z.object({ error: z.int(), warning: z.int() }).describe('How many stay after it.'),
        fixes: strings,
        plan: z.array(z.object({ op: z.string(), path: z.string(), to: z.string().optional() })),
        diff: z.string(),
      }),
      annotations: CHANGES,
    },
    async (input, signal) => {
      const options = await optionsOf(toolbox, input);
      const steps = await startFix({ ...options, findingIds: input.finding_ids, execute: input.execute, signal });
      const { project } = steps;
      const { snapshot } = project.context;
      const planned = await steps.plan();
      const diff = await diffLines(planned.plan, snapshot, await overlay(snapshot, planned.plan.operations), plain);
      const { report, chosen, plan, notes, runId } = input.execute ? await steps.execute(planned) : planned;
      const executed = runId !== undefined;
      const now = executed ? await afterFixing(options, { project, report }, chosen) : { project, report };
      const left = (executed ? now.report : without(report, chosen)).findings;
      const bounds = boundsFor(input);
      const ids = chosen.map(({ id }) => id);
      const lines = aroundChanges(diff.map(lineOrWithheld));
      const change = {
        fixes: bounds.within(1 / 8, () => bounds.take(ids, 'ids of fixes', NARROW)),
        plan: bounds.within(1 / 8, () => bounds.take(planJson(plan), 'operations', NARROW)),
        diff: bounds.within(2 / 3, () => bounds.take(lines, 'lines of the diff', NARROW)).join('\n'),
      };
      const listed = await listing(
        now.project,
        { ...now.report, notes: [...now.report.notes, ...notes] },
        input,
        bounds,
      );
      return {
        executed,
        runId,
        fixed: chosen.length,
        left: { error: countOf(left, 'error'), warning: countOf(left, 'warning') },
        ...change,
        ...listed,
        summary: executed ? `${fixSummary({ chosen, plan })}. Now: ${listed.summary}` : listed.summary,
      };
    },
  );

  toolbox.add(
    'gc_undo',
    {
      title: 'Take a change back',
      description:
        'Shows what taking back the last run, or a named one, would restore, and with execute restores it. It never overwrites later work.',
      inputSchema: z.strictObject({ run_id, execute }),
      outputSchema: z.object({
        ...applied,
        target: z.object({ id: z.string(), summary: z.string() }).optional(),
        files: strings,
        notes: strings,
        cut: cutSchema,
      }),
      annotations: CHANGES,
    },
    async (input, signal) => {
      const options = {
        root: await rootOfRun(toolbox, input.run_id),
        runId: input.run_id,
        env: toolbox.options.env,
        isConfined: true,
        signal,
      };
      const { runId, target, files, notes } = input.execute
        ? await undoRun(options)
        : { ...(await planUndo(options)), runId: undefined, notes: [] };
      const bounds = new Bounds();
      return {
        executed: runId !== undefined,
        runId,
        target,
        files: bounds.take(files, 'files', '', 100),
        notes,
        cut: bounds.cut,
      };
    },
  );
}

/** The project as the fixes have left it, since lines move and a fix that was picked may add a finding. */
async function afterFixing(options: CheckOptions, before: Checked, fixed: Finding[]): Promise<Checked> {
  try {
    return await openAndExamine(options);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // A fix may have moved a file that `paths` names, and the caller must still get the id of the run.
    return { ...before, report: without(before.report, fixed) };
  }
}

function without(report: CheckReport, fixed: Finding[]): CheckReport {
  const ids = new Set(fixed.map(({ id }) => id));
  return { ...report, findings: report.findings.filter(({ id }) => !ids.has(id)) };
}

/** No input reaches trust, the network, the user's own files, or another project. */
export async function optionsOf(
  { root, options: { env, now } }: Toolbox,
  { paths = [], only, skip, docs, all, since, baseline }: z.output<typeof checkScope>,
): Promise<CheckOptions> {
  for (const path of paths) {
    const isInside =
      below(root, resolve(root, path)) !== undefined &&
      (await findRoot(root, [path], env)).root === root &&
      below(root, realpathSync.native(resolve(root, path))) !== undefined;
    if (!isInside)
      throw new UserError(`${path} is not in this project.`, {
        code: 'outside-project',
        hint: "Give a path from the project's root.",
      });
  }
  return { cwd: root, env, now, paths, only, skip, docs, all, since, baseline, isConfined: true };
}

/** In a linked worktree, the store is that of the main checkout, and so are the runs that changed it. */
async function rootOfRun({ root, options }: Toolbox, runId: string | undefined): Promise<string> {
  const store = runId === undefined ? root : (await findStore(options).catch(() => ({ root }))).root;
  if (store === root) return root;
  const { runs } = await listRuns({ root: store, env: options.env });
  return runs.some(({ id, command }) => id === runId && command.startsWith('store ')) ? store : root;
}
