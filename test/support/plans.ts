import fs from 'node:fs';
import { join } from 'node:path';
import { buildPlan } from '../../src/core/plan/build.ts';
import { type Operation, type Plan, PROJECT } from '../../src/core/plan/plan.ts';
import { writeSavedPlan } from '../../src/core/plan/saved-plan.ts';
import { walkWorkingTree } from '../../src/core/snapshot/working-tree.ts';
import { executePlan } from '../../src/engine/apply.ts';
import { type Files, type Project, repository, source } from './project.ts';

export const at = (path: string) => ({ root: PROJECT, path });
export const create = (path: string, text: string): Operation => ({
  ...at(path),
  op: 'create',
  content: Buffer.from(text),
});
export const append = (path: string, text: string): Operation => ({
  ...at(path),
  op: 'append',
  content: Buffer.from(text),
});
export const copy = (path: string, to: string): Operation => ({ ...at(path), op: 'copy', to: at(to) });
export const move = (path: string, to: string): Operation => ({ ...at(path), op: 'move', to: at(to) });
export const remove = (path: string): Operation => ({ ...at(path), op: 'remove' });
export const chmod = (path: string, mode: number): Operation => ({ ...at(path), op: 'chmod', mode });

export function edit(path: string, offset: number, from: string, to: string, mayHaveGrown?: boolean): Operation {
  const edits = [{ offset, expected: Buffer.from(from), replacement: Buffer.from(to) }];
  return { ...at(path), op: 'edit', edits, ...(mayHaveGrown && { mayHaveGrown }) };
}

export function planOf(project: Project, ...operations: Operation[]) {
  return buildPlan(walkWorkingTree(project.root), [{ operations, premises: [] }]);
}

/** Applies in this process, and returns the run's id. */
export async function execute(project: Project, ...operations: Operation[]) {
  const { root, env } = project;
  return (
    await executePlan({ root, env, plan: await planOf(project, ...operations), command: 'test', summary: 'Test' })
  ).runId;
}

/** The arguments that make the command line apply this plan, which reaches operations that no fix plans. */
export function applying(project: Project, plan: Partial<Plan>) {
  const file = join(project.home, 'plan.json');
  writeSavedPlan(file, { project: project.root, plan: { operations: [], inputs: [], locks: [], ...plan } });
  return ['apply', file];
}

export const STALE = 'Read `src/old/a.ts` first.\n';
export const MENDED = 'Read `src/new/a.ts` first.\n';

/** A repository in which `fix` edits CLAUDE.md and AGENTS.md. */
export function staleProject(files: Files = {}) {
  const project = repository({
    'CLAUDE.md': STALE,
    'AGENTS.md': `# Agents\n\n${STALE}`,
    'src/old/a.ts': source('a'),
    ...files,
  });
  project.move('src/old/a.ts', 'src/new/a.ts');
  return project;
}

/** The folders of the runs in the state folder. */
export function runFolders({ state }: Project) {
  const within = (folder: string) => fs.readdirSync(folder).map((name) => join(folder, name));
  return within(join(state, 'runs')).flatMap(within);
}

/** Everything about a folder that counts as a change, by path. Times are in microseconds. */
export function treeOf(top: string, times: 'none' | 'files' | 'all' = 'files', except?: RegExp) {
  const tree: Record<string, string> = {};
  const pending = [''];
  for (const path of pending) {
    if (except?.test(path)) continue;
    const file = join(top, path);
    const stats = fs.lstatSync(file, { bigint: true });
    if (stats.isDirectory()) pending.push(...fs.readdirSync(file).map((name) => (path ? `${path}/${name}` : name)));
    const content = stats.isFile()
      ? fs.readFileSync(file, 'latin1')
      : stats.isSymbolicLink()
        ? fs.readlinkSync(file)
        : '';
    const time = times === 'all' || (times === 'files' && !stats.isDirectory()) ? stats.mtimeNs / 1000n : '';
    tree[path] = `${stats.mode.toString(8)} ${stats.uid}:${stats.gid} ${time} ${content}`;
  }
  return tree;
}
