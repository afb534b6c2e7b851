import { Refusal } from '../../core/errors.ts';
import type { RunReport } from '../../features/rules/index.ts';
import { findingsLeft } from '../../features/rules/index.ts';
import type { Outcome } from './command.ts';
import { type FailOn, failsAt } from './exit-codes.ts';

export function statusOfRun(result: RunReport, failOn: FailOn): Outcome['status'] {
  const { errors, rules, runId, issues = [] } = result;
  const hasChanged =
    runId !== undefined ||
    issues.some(({ isDone }) => isDone) ||
    rules.some(({ changedFiles }) => changedFiles?.length);
  if (errors.length > 0) return !hasChanged && errors.every((error) => error instanceof Refusal) ? 'refused' : 'failed';
  if (rules.some(({ status }) => status === 'failed')) return 'failed';
  return failsAt(failOn, findingsLeft(result)) ? 'findings' : 'done';
}
