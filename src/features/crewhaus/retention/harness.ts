import { realpathSync } from 'node:fs';
import type { Files } from '../../../core/check.ts';
import { errnoOf, UserError } from '../../../core/errors.ts';
import { unfinishedNotes } from '../../../core/journal/unfinished.ts';
import { foldersUpFrom, HOME } from '../../../core/paths.ts';
import type { Roots } from '../../../core/plan/plan.ts';
import { loadPolicy } from '../../../core/policy/load.ts';
import { withHome } from '../../../core/snapshot/home.ts';
import { unlistedTree } from '../../../core/snapshot/working-tree.ts';
import { recoverRuns } from '../../../engine/apply.ts';
import { checkIds } from '../../../engine/extensions.ts';
import { findRoot } from '../../../engine/root.ts';
import { userRoots } from '../../../engine/user-files.ts';
import { strictJson, valueAt } from '../../../formats/data.ts';
import { below } from '../../../system/machine.ts';
import { inState, isHarness, orRefuse, textIfAny } from '../format/layout.ts';

export interface LocationOptions {
  /** The folder that the command is about. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  now?: Date;
  user?: boolean;
  /** An interrupted run is rolled back first. */
  writes?: boolean;
}

/** A folder, and the project whose journal it belongs to. */
export interface Location {
  root: string;
  /** From the root. */
  folder: string;
  files: Files;
  userRoots: Roots;
  now: number;
  notes: string[];
}

export async function openLocation({ cwd, env, now, user, writes }: LocationOptions): Promise<Location> {
  const { root } = await findRoot(cwd, [], env);
  const notes = writes ? (await recoverRuns({ root, env })).notes : unfinishedNotes(root, env);
  const roots = user ? userRoots(env) : {};
  const snapshot = user ? withHome(unlistedTree(root), roots) : unlistedTree(root);
  const policy = await orRefuse(() => loadPolicy(snapshot, checkIds, Object.hasOwn(roots, HOME)));
  const folder = below(root, realpathSync.native(cwd)) ?? '';
  return { root, folder, files: { snapshot, policy }, userRoots: roots, now: now?.getTime() ?? Date.now(), notes };
}

export function harnessAround({ files, folder }: Location): string | undefined {
  return foldersUpFrom(folder).find((one) => isHarness(files.snapshot, one));
}

export function noHarness(cwd: string, hint = 'Run it in a harness, or name one with --dir.'): UserError {
  return new UserError(`${cwd} has neither crewhaus.yaml nor .crewhaus.`, { code: 'no-harness', hint });
}

/** Says why a daemon counts as running. A clean stop removes its file, and a crash leaves it. */
export async function runningDaemon(files: Files, harness: string): Promise<string | undefined> {
  const path = inState(harness, 'run/daemon.json');
  try {
    const file = await textIfAny(files, path);
    if (!file) return undefined;
    const pid = valueAt(await strictJson(file), 'pid');
    if (typeof pid === 'number' && pid > 0) return isAlive(pid) ? `A daemon is running (pid ${pid})` : undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  return `A daemon may be running, since ${path} cannot be read`;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) === 'EPERM';
  }
}
