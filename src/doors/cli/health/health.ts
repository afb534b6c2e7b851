import { basename } from 'node:path';
import type { CheckContext, ListedCheck } from '../../../core/check.ts';
import type { Figures, ReviewedFile } from '../../../core/figures.ts';
import { reasonOf, runChecks } from '../../../engine/examine.ts';
import { selectChecks } from '../../../engine/select-checks.ts';
import { coverageByFile, reviewsOf } from '../../../features/review/index.ts';
import { listRules } from '../../../features/rules/index.ts';
import type { Health, RuleStanding, Section } from '../../../report/html/health.ts';
import type { Examined } from './examined.ts';
import { judgedLimitsOf } from './limits.ts';
import { loadsOf } from './loads.ts';
import type { HealthOptions } from './options.ts';
import { pastOf } from './past.ts';
import { skillCostsOf } from './skill-costs.ts';

/** Adds to a report what only the page shows. None of it changes the findings or the exit code. */
export async function healthOf(
  examined: Examined,
  options: HealthOptions,
): Promise<Omit<Health, 'unselected' | 'fixed' | 'commands'>> {
  const { project, report } = examined;
  const { skip, env = process.env, onProgress } = options;
  const { root, context } = project;
  const using = async <Row>(
    ids: string[],
    gather: (checks: ListedCheck[]) => Promise<Section<Row>>,
  ): Promise<Section<Row>> => {
    const checks = await selectChecks(ids, skip);
    return section(async () => (checks.length > 0 ? gather(checks) : { absence: 'It was left out with --skip.' }));
  };
  const figuresOf = <Row>(
    id: string,
    rowsIn: (figures: Figures) => Row[] | undefined,
    none: string,
  ): Promise<Section<Row>> =>
    using([id], async (checks) => {
      onProgress?.(`Measuring ${id}`);
      const [ran] = rowsIn(report.figures ?? {}) ? [] : await runChecks(context, checks, project.isWorkingTree);
      const reason = ran?.failure ?? ran?.skipped;
      return reason === undefined
        ? rowsOr(rowsIn(ran?.result ?? report.figures ?? {}) ?? [], none)
        : { absence: `It was not measured: ${reason.replace(/\.$/, '')}.` };
    });

  // The main line of a judged change ends at its base.
  const [[tip], [newest] = []] = await Promise.all([context.history.mainline(), context.history.changesSinceBase?.()]);
  return {
    name: basename(root),
    commit: newest?.commit ?? tip,
    isOfCommit: options.at !== undefined,
    base: context.base && tip,
    report,
    snapshot: context.snapshot,
    maxFileBytes: context.policy.limits.maxFileBytes,
    ignoredFiles: context.policy.ignore.filter((entry) => typeof entry === 'string'),
    past: await section(() => pastOf(examined, options)),
    loads: await using(['context-budget'], async () =>
      rowsOr(await loadsOf(context), 'No host has anything to load at the root of this project.'),
    ),
    limits: await using(['context-budget'], async () =>
      rowsOr(await judgedLimitsOf(examined), 'No documented limit applies to what these hosts load.'),
    ),
    reviewed: await using(['stale-statement'], () => reviewedFilesOf(context)),
    rules: await rulesOf(examined, env).catch(notGathered),
    skills: await section(() => skillCostsOf(project, env)),
    hotspots: await figuresOf(
      'hotspot',
      ({ hotspots }) => hotspots?.filter(({ commits }) => commits > 1),
      'No source file changed twice in the 30 days up to the last commit.',
    ),
    coupling: await figuresOf(
      'coupling-trend',
      ({ coupling }) => coupling?.modules.filter(({ instability }) => instability.at(-1) !== null),
      'No module of this project imports another.',
    ),
  };
}

/** One section's failure must not cost the page. */
function section<Row>(gather: () => Promise<Section<Row>>): Promise<Section<Row>> {
  return gather().catch(notGathered);
}

function notGathered(error: unknown): { absence: string } {
  return { absence: `It could not be gathered: ${reasonOf(error)}` };
}

function rowsOr<Row>(rows: Row[], absence: string): Section<Row> {
  return rows.length > 0 ? { rows } : { absence };
}

/** Of the whole project, as the start-up cost is. */
async function reviewedFilesOf(selected: CheckContext): Promise<Section<ReviewedFile>> {
  const { scope } = selected;
  const context = scope.paths.length > 0 ? { ...selected, scope: { ...scope, paths: [] } } : selected;
  const files = await coverageByFile(context, await reviewsOf(context));
  return rowsOr(
    files.filter(({ of }) => of > 0),
    'No file of the project loads at every start.',
  );
}

/** Undefined for a project that has neither written nor run any. */
async function rulesOf(
  { project, ruleNames }: Examined,
  env: NodeJS.ProcessEnv,
): Promise<Section<RuleStanding> | undefined> {
  const { file, rules } = await listRules(project, env);
  const rows = rules.filter(({ enabled }) => enabled);
  if (file !== null) return rowsOr(rows, `${file} has no rule that is enabled.`);
  return ruleNames?.length || rows.some(({ lastRun }) => lastRun !== null) ? { rows } : undefined;
}
