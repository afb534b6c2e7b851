import fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { compareText, unique } from '../../core/collections.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { walkWorkingTree } from '../../core/snapshot/working-tree.ts';
import { type FileChange, OWN_PROGRAMS, type ProgramOutput, type ProjectTool } from '../../core/tools.ts';
import { borrowHistory } from '../git/borrow.ts';
import { openRepository } from '../git/repository.ts';
import { listWorkingFiles } from '../git/working-files.ts';
import { foldersOnPath } from '../machine.ts';
import { ProjectCopy } from './project-copy.ts';
import { type Launch, runInShell } from './run.ts';
import { inScratchFolder, withoutFolder } from './scratch.ts';

/** The project, and the limits of what runs for its rules. */
export interface Stage extends Required<Pick<Launch, 'env' | 'seconds' | 'mostBytes'>> {
  root: string;
}

export interface Pass {
  output: ProgramOutput;
  changes: FileChange[];
}

export const LIMIT_HINT =
  'Raise the limit with --timeout, or with "limits.commandSeconds" or "limits.commandOutputBytes" in harness-gc.json.';

/** `changed` gets the files that it touched, even if it then goes over a limit. */
export async function runInPlace(stage: Stage, tool: ProjectTool, changed: string[]): Promise<ProgramOutput> {
  const before = await stampsOf(stage);
  try {
    return await start(stage, tool, stage.root);
  } finally {
    const after = await stampsOf(stage);
    for (const path of unique([...before.keys(), ...after.keys()]).sort(compareText))
      if (before.get(path) !== after.get(path)) changed.push(path);
  }
}

/** If the first pass changes anything, a second shows whether that settled it. */
export function runOnCopy(
  stage: Stage,
  snapshot: Snapshot,
  tool: ProjectTool,
): Promise<{ first: Pass; second?: Pass; ignored: string[] }> {
  return inScratchFolder(async (folder) => {
    await borrowHistory(stage.root, folder, stage.env);
    const copy = await ProjectCopy.make(folder, snapshot, {
      also: tool.scripts,
      packages: { root: stage.root, by: 'copy' },
    });
    const pass = async (): Promise<Pass> => ({ output: await start(stage, tool, folder), changes: copy.changes() });
    const first = await pass();
    return { first, ignored: copy.ignoredFiles(), second: first.changes.length > 0 ? await pass() : undefined };
  });
}

async function start(
  { env, seconds, mostBytes }: Stage,
  { line = '' }: ProjectTool,
  cwd: string,
): Promise<ProgramOutput> {
  // The project's own programs come last, so that none can stand in for the one that was approved.
  const PATH = [...foldersOnPath(env), dirname(process.execPath), ...OWN_PROGRAMS.map((one) => join(cwd, one))].join(
    delimiter,
  );
  const launch = {
    cwd,
    env: { ...withoutGitPlaces(env), PATH, PWD: cwd },
    seconds,
    mostBytes,
    name: 'The command',
    hint: LIMIT_HINT,
  };
  const { status, stdout, stderr } = await runInShell(line, launch);
  return { status, stdout: withoutFolder(stdout, cwd), stderr: withoutFolder(stderr, cwd) };
}

/** Inside a git hook, these would lead a command from its copy back to the project. */
export function withoutGitPlaces(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
}

async function stampsOf({ root, env }: Stage): Promise<Map<string, string>> {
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
