import fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { compareText, unique } from '../../../core/collections.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { walkWorkingTree } from '../../../core/snapshot/working-tree.ts';
import { type FileChange, OWN_PROGRAMS, type ProgramOutput, type ProjectTool } from '../../../core/tools.ts';
import { borrowHistory } from '../../../system/git/borrow.ts';
import { openRepository } from '../../../system/git/repository.ts';
import { listWorkingFiles } from '../../../system/git/working-files.ts';
import { foldersOnPath } from '../../../system/machine.ts';
import { redirected } from '../../../system/programs/copy-tree.ts';
import { ProjectCopy } from '../../../system/programs/project-copy.ts';
import { runInShell } from '../../../system/programs/run.ts';
import { LIMIT_HINT, type RunLimits } from '../../../system/programs/run-limits.ts';
import { envInCopy, inScratchFolder, withoutFolder, withoutGitPlaces } from '../../../system/programs/scratch.ts';
import type { Unlisted } from '../../../system/programs/unlisted-files.ts';

export interface Pass {
  output: ProgramOutput;
  changes: FileChange[];
}

/** `changed` gets the project's own files that the work touched, even if it then goes over a limit. */
export async function watching<Value>(
  runLimits: RunLimits,
  changed: string[],
  work: () => Promise<Value>,
): Promise<Value> {
  const before = await stampsOf(runLimits);
  try {
    return await work();
  } finally {
    const after = await stampsOf(runLimits);
    for (const path of unique([...before.keys(), ...after.keys()]).sort(compareText))
      if (before.get(path) !== after.get(path)) changed.push(path);
  }
}

export function runInPlace(runLimits: RunLimits, { line = '' }: ProjectTool): Promise<ProgramOutput> {
  return start({ ...runLimits, env: withoutGitPlaces(runLimits.env) }, line, runLimits.root);
}

/** Once, on a copy that has what git ignores too. */
export function runOnFullCopy(runLimits: RunLimits, snapshot: Snapshot, tool: ProjectTool): Promise<Pass & Unlisted> {
  return onCopy(runLimits, snapshot, tool, async (copy, pass) => ({
    ...copy.addUnlisted(runLimits.root, snapshot),
    ...(await pass()),
  }));
}

/** On a copy without what git ignores. If the first pass changes anything, a second shows whether that settled it. */
export function runOnCleanCopy(
  runLimits: RunLimits,
  snapshot: Snapshot,
  tool: ProjectTool,
): Promise<{ first: Pass; second?: Pass; ignored: string[] }> {
  return onCopy(runLimits, snapshot, tool, async (copy, pass) => {
    const first = await pass();
    return { first, ignored: copy.ignoredFiles(), second: first.changes.length > 0 ? await pass() : undefined };
  });
}

function onCopy<Value>(
  runLimits: RunLimits,
  snapshot: Snapshot,
  { scripts, line = '' }: ProjectTool,
  work: (copy: ProjectCopy, pass: () => Promise<Pass>) => Promise<Value>,
): Promise<Value> {
  const { root } = runLimits;
  return inScratchFolder(async (folder) => {
    await borrowHistory(root, folder, runLimits.env);
    const copy = await ProjectCopy.make(folder, snapshot, { also: scripts, packages: { root, by: 'copy' } });
    const env = envInCopy(runLimits.env, { root, folder });
    return work(copy, async () => ({
      output: await start({ ...runLimits, env }, redirected(line, { root, folder }), folder),
      changes: copy.changes(),
    }));
  });
}

async function start({ env, seconds, mostBytes }: RunLimits, line: string, cwd: string): Promise<ProgramOutput> {
  // The project's own programs come last, so that none can stand in for the one that was approved.
  const PATH = [...foldersOnPath(env), dirname(process.execPath), ...OWN_PROGRAMS.map((one) => join(cwd, one))].join(
    delimiter,
  );
  const launch = {
    cwd,
    env: { ...env, PATH, PWD: cwd },
    seconds,
    mostBytes,
    name: 'The command',
    hint: LIMIT_HINT,
  };
  const { status, stdout, stderr } = await runInShell(line, launch);
  return { status, stdout: withoutFolder(stdout, cwd), stderr: withoutFolder(stderr, cwd) };
}

async function stampsOf({ root, env }: RunLimits): Promise<Map<string, string>> {
  const repository = await openRepository(root, env);
  const files =
    typeof repository === 'string' ? walkWorkingTree(root).paths.files : (await listWorkingFiles(repository.git)).files;
  const stampOf = (path: string): string => {
    try {
      const { size, mode, mtimeNs, ctimeNs } = fs.lstatSync(join(root, path), { bigint: true });
      return [size, mode, mtimeNs, ctimeNs].join();
    } catch {
      return '';
    }
  };
  return new Map([...files].map((path) => [path, stampOf(path)]));
}
