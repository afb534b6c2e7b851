import type { Finding, Observation } from '../../../core/finding.ts';
import { SWITCHED_OFF } from '../../../core/report.ts';
import { scopeTest } from '../../../documents/scope.ts';
import { contextBudget, limitsOf } from '../../../features/loading/index.ts';
import type { JudgedLimit, Limit } from '../../../report/html/health.ts';
import type { Examined } from './examined.ts';

/** Each limit that is exceeded has its finding in the page's list, or the reason why it has none. */
export async function judgedLimitsOf(examined: Examined): Promise<JudgedLimit[]> {
  return (await limitsOf(examined.project.context)).map((limit) => {
    if (limit.used <= limit.most) return limit;
    const finding = examined.report.findings.find(isFindingOf(limit.observation));
    return finding ? { ...limit, finding } : { ...limit, whyNoFinding: whyNoFinding(limit, examined) };
  });
}

function isFindingOf(observation: Observation | undefined): (finding: Finding) => boolean {
  return ({ check, file, message }) =>
    check === contextBudget.id && file === observation?.file && message === observation.message;
}

function whyNoFinding({ isAdvice, observation }: Limit, { project, report, examinations }: Examined): string {
  const { context } = project;
  if (isAdvice) return 'This is only advice, and nothing is cut off, so it is no finding.';
  if (!observation) return 'It is no finding, since no text is known to be lost.';
  if (!scopeTest(context)(observation.file)) return `Its finding is in ${observation.file}, which was not selected.`;
  const status = report.checks.find(({ id }) => id === contextBudget.id);
  if (!status) return `No finding is listed, since ${contextBudget.id} was not among the checks.`;
  if (status.reason === SWITCHED_OFF) return `No finding is listed, since ${contextBudget.id} is ${SWITCHED_OFF}.`;
  if (examinations.some(({ setAside }) => setAside.accepted.some(isFindingOf(observation))))
    return 'The baseline accepts its finding.';
  if (observation.severity === 'info')
    return 'Nothing shows that this host is used there, so its finding is only info. --all lists it.';
  if (context.base) return 'This change does not add to it, so no finding is listed.';
  return 'Its finding is silenced, or made info, by harness-gc.json or a comment.';
}
