import { createMemoryStore } from '@crewhaus/memory-store';
import { harnessFiles, lines, NOW } from './crewhaus.ts';
import { type Files, Project } from './project.ts';

export const STORE = '.crewhaus-shared';
const specOf = (folder: string) => folder.split('/').at(-1) ?? '';
export const fileOf = (folder: string) => `${folder}/.crewhaus/memories/${specOf(folder)}.jsonl`;
export const sync = (project: Project, ...args: string[]) => project.json('knowledge', 'sync', ...NOW, ...args);

/** CrewHaus's own. A folder that was renamed or copied still has the spec's first name. */
export const storeOf = (project: Project, folder: string, specName = specOf(folder)) =>
  createMemoryStore({ specName, rootDir: project.path(`${folder}/.crewhaus/memories`) });

export const liveIn = async (project: Project, folder: string, specName?: string) =>
  (await storeOf(project, folder, specName).list())
    .filter(({ status }) => status === 'live')
    .map(({ entry }) => entry.text)
    .sort();

export function fleet(memories: Record<string, object[]>, files: Files = {}) {
  const project = new Project(files);
  for (const [folder, own] of Object.entries(memories))
    project.write({ ...harnessFiles(specOf(folder), {}, `${folder}/`), [fileOf(folder)]: lines(...own) });
  return project;
}
