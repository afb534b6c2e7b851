import type { Finding, Silencing } from '../../core/finding.ts';
import { planInRoots } from '../../core/snapshot/home.ts';
import { executePlan, savePlan } from '../../engine/apply.ts';
import { type CheckOptions, openAndExamine } from '../../engine/check.ts';
import type { Examination } from '../../engine/examine.ts';
import { proposeFor } from '../../engine/fix.ts';
import type { Project } from '../../engine/project.ts';
import { recoverProject } from '../../engine/project.ts';
import { type FixRun, fixSummary } from '../../report/fix.ts';

/** The steps of a fix, which the command and the library take in their own order. */
export interface FixSteps {
  project: Project;
  /** Without an argument, plans the safe fixes or those picked by id. */
  plan(findings?: Finding[], silenced?: Silencing[]): Promise<FixRun>;
  execute(run: FixRun): Promise<FixRun>;
  save(run: FixRun, file: string): Promise<void>;
}

export interface FixOptions extends CheckOptions {
  findingIds?: string[];
  execute?: boolean;
  command?: string;
  signal?: AbortSignal;
}

export async function startFix(options: FixOptions): Promise<FixSteps> {
  const notes = await recoverForFix(options);
  return fixStepsFor(await openAndExamine(options), options, notes);
}

/** A preview must not touch even the files that a crash left half written. Returns notes. */
export async function recoverForFix(options: FixOptions): Promise<string[]> {
  return options.execute ? recoverProject(options) : [];
}

export async function fixStepsFor(examination: Examination, options: FixOptions, notes: string[]): Promise<FixSteps> {
  const { user, now, env } = options;
  const proposal = await proposeFor(examination, options);
  const { project, report } = proposal;
  const { root, userRoots } = project;
  return {
    project,
    plan: async (chosen = proposal.chosen, silenced = []) => ({
      report,
      chosen,
      silenced,
      plan: await proposal.planFor(chosen, silenced),
      notes,
    }),
    async execute(run) {
      if (run.plan.operations.length === 0) return run;
      options.onProgress?.('Applying');
      const done = await executePlan({
        root,
        user,
        plan: planInRoots(userRoots, run.plan),
        command: options.command ?? 'fix',
        summary: fixSummary(run),
        now,
        env,
        signal: options.signal,
      });
      return { ...run, runId: done.runId, notes: [...run.notes, ...done.notes] };
    },
    save: (run, file) =>
      savePlan({ root, plan: planInRoots(userRoots, run.plan), file, summary: fixSummary(run), now, env }),
  };
}
