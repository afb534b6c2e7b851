// The checks of a command, run on another state of the project: an earlier commit, or the files as fixes left them.

import type { CheckContext } from '../core/check.ts';
import type { Finding } from '../core/finding.ts';
import { type Examination, type ExamineOptions, examine } from './examine.ts';
import { byPlace, onePerPlace } from './findings.ts';
import type { Project } from './project.ts';

/** Each examination keeps its checks, its scope and its policy. `check` has one, and `run` one for each rule. */
export async function examineAgain(
  examinations: Examination[],
  project: Project,
  options: Pick<ExamineOptions, 'all' | 'baseline'>,
): Promise<Examination[]> {
  // What checks compute is kept for each context, so those that shared one still do.
  const contexts = new Map<CheckContext, CheckContext>();
  const again: Examination[] = [];
  for (const { checks, project: first } of examinations) {
    const { scope, policy } = first.context;
    const context = contexts.get(first.context) ?? { ...project.context, scope, policy };
    contexts.set(first.context, context);
    again.push(await examine({ ...project, context }, { ...options, checks }));
  }
  return again;
}

/** The findings of all their reports, each once. */
export function findingsIn(examinations: Pick<Examination, 'report' | 'checks'>[]): Finding[] {
  const byId = new Map(examinations.flatMap(({ report }) => report.findings).map((finding) => [finding.id, finding]));
  const checks = examinations.flatMap((examination) => examination.checks);
  return onePerPlace([...byId.values()], checks).sort(byPlace);
}
