import type { CheckContext, CheckOutcome, Problem } from '../core/check.ts';
import { unique } from '../core/collections.ts';
import type { Observation } from '../core/finding.ts';
import { isInside } from '../core/paths.ts';
import { locate } from '../core/snapshot/locate.ts';

export interface Examined {
  observations: Observation[];
  files: string[];
  problems: Problem[];
}

/** Whether a file lies under the paths that the user named, or behind their links. */
export function scopeTest({ scope, snapshot }: CheckContext): (path: string) => boolean {
  const folders = scope.paths.flatMap((path) => [path, locate(snapshot, path)?.path ?? path]);
  return (path) => folders.length === 0 || folders.some((folder) => isInside(path, folder));
}

/** For a check that judges files against each other: it reads the whole project, and this keeps what is in scope. */
export function outcomeInScope(context: CheckContext, examined: Examined, nothing: string): CheckOutcome {
  const isInScope = scopeTest(context);
  const observations = examined.observations.filter(({ file }) => isInScope(file));
  const files = unique([...examined.files.filter(isInScope), ...observations.map(({ file }) => file)]);
  const problems = examined.problems.filter(({ file }) => isInScope(file));
  return { observations, files, problems, skipped: files.length === 0 ? nothing : undefined };
}
