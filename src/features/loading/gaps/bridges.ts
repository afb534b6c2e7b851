import type { CheckContext } from '../../../core/check.ts';
import type { Fix } from '../../../core/finding.ts';
import { parentOf, relativePath } from '../../../core/paths.ts';
import { type Operation, PROJECT } from '../../../core/plan/plan.ts';
import { isIgnored } from '../../../core/snapshot/ignore-rules.ts';

export function link(path: string, target: string): Operation {
  return { op: 'create', root: PROJECT, path, link: relativePath(parentOf(path), target) };
}

export function importingFile(path: string, line: string): Operation {
  return { op: 'create', root: PROJECT, path, content: Buffer.from(`${line}\n`) };
}

/** Undefined when something already stands where a bridge would. */
export function bridgeFix({ snapshot }: CheckContext, operations: Operation[]): Fix | undefined {
  if (operations.length === 0 || operations.some(({ path }) => snapshot.entry(path))) return undefined;
  return { safety: 'review', operations, premises: operations.map(({ path }) => ({ path, state: 'absent' })) };
}

/** What git ignores, a script makes on each machine. */
export function isMadeLocally({ snapshot }: CheckContext, path: string, isFolder: boolean): Promise<boolean> {
  return isIgnored(snapshot, path, isFolder);
}
