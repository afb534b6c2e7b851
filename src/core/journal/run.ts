import { randomBytes } from 'node:crypto';
import { PROJECT, type Roots } from '../plan/plan.ts';
import type { Identity } from './identity.ts';

/** While `staging`, no user file has changed. While `applying`, any of them may have. */
const STATUSES = ['staging', 'applying', 'applied', 'rolled-back', 'conflicted'] as const;

/** What the caller knows about a run. */
export interface RunLabel {
  command: string;
  summary: string;
  branch?: string;
  /** A bare `undo` passes over what a hook did unattended. */
  byHook?: boolean;
  /** The id of the run that this one takes back. */
  undoes?: string;
  /** For a command of several plans: the id of its run. Only the plan that has this id itself can be undone. */
  id?: string;
  /** Marks the other plans, such as an audit record or a push to a shared store. */
  partOf?: string;
  /** The folder of the harness whose audit chain is owed a record of this run, and of any undo of it. */
  attests?: string;
}

export interface Run extends RunLabel, Identity {
  id: string;
  /** Orders a project's runs even when the clock is set back. */
  sequence: number;
  /** From the real clock, in ISO form. */
  time: string;
  status: (typeof STATUSES)[number];
  roots: Roots;
  effectSha256: string;
  /** The first few of `fileCount`. */
  files: string[];
  fileCount: number;
  conflicts?: string[];
  /** Its originals were erased on request. */
  isErased?: boolean;
}

export function newRunId(): string {
  return randomBytes(4).toString('hex');
}

/** Whether an `undo` without a run id may choose this run. */
export function isByPerson({ undoes, byHook, partOf }: Run): boolean {
  return !undoes && !byHook && partOf === undefined;
}

export function isRun(value: unknown): value is Run {
  if (!(value instanceof Object)) return false;
  const run: Partial<Run> = value;
  return (
    [run.id, run.command, run.summary, run.effectSha256, run.roots?.[PROJECT]].every((it) => typeof it === 'string') &&
    [run.sequence, run.fileCount, Date.parse(run.time ?? '')].every(Number.isFinite) &&
    STATUSES.some((status) => status === run.status) &&
    Array.isArray(run.files)
  );
}

export function projectOf({ roots }: { roots: Roots }): string {
  return roots[PROJECT] ?? '';
}

export function isUnfinished({ status }: Run): boolean {
  return status === 'staging' || status === 'applying';
}

/** An undo that was itself undone does not count. `runs` has the newest first. */
export function undoneIds(runs: readonly Run[]): Set<string> {
  const undone = new Set<string>();
  for (const { id, status, undoes } of runs) {
    if (undoes !== undefined && status === 'applied' && !undone.has(id)) undone.add(undoes);
  }
  return undone;
}
