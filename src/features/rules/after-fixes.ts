import type { Finding } from '../../core/finding.ts';
import { isInside } from '../../core/paths.ts';
import type { Examination } from '../../engine/examine.ts';
import { examineAgain, findingsIn } from '../../engine/examine-again.ts';
import { byPlace } from '../../engine/findings.ts';
import { proposeFor } from '../../engine/fix.ts';
import { openProject } from '../../engine/project.ts';
import type { RuleRun } from './examine-rules.ts';
import { asCheckReport } from './report/run.ts';

/**
 * The project and its findings as the run has left them, for a report that quotes lines and diffs. Fixes move lines, so
 * the built-in checks that still have findings in a changed file run again. Commands and agents do not.
 */
export async function afterFixes(run: RuleRun): Promise<Pick<Examination, 'project' | 'report'>> {
  const report = asCheckReport(run);
  if (run.runId === undefined) return { project: run.project, report };
  const { cwd, env, now, trust, all, onNotice } = run.options;
  const project = await openProject({ cwd, env, now, trust, only: [], onNotice });
  const changed = run.plan.operations.map(({ path }) => path);
  const isTouched = ({ file, fix }: Finding): boolean =>
    [file, ...(fix?.operations ?? []).map(({ path }) => path)].some((path) =>
      changed.some((one) => isInside(path, one)),
    );
  const touched = new Set(report.findings.filter(isTouched).map(({ check }) => check));
  const outdated = run.examinations.filter(({ checks }) => checks.some(({ id }) => touched.has(id)));
  const again = await Promise.all(
    (await examineAgain(outdated, project, { all })).map(async (one) => ({ ...one, ...(await proposeFor(one)) })),
  );
  const rerun = new Set(outdated.flatMap(({ checks }) => checks.map(({ id }) => id)));
  const isRenewed = ({ check }: Finding): boolean => touched.has(check) && rerun.has(check);
  const findings = [...report.findings.filter((one) => !isRenewed(one)), ...findingsIn(again).filter(isRenewed)];
  return { project, report: { ...report, findings: findings.sort(byPlace) } };
}
