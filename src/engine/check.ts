import { unique } from '../core/collections.ts';
import type { CheckReport } from '../core/report.ts';
import { locate } from '../core/snapshot/locate.ts';
import { discover } from '../documents/discover.ts';
import { isMarkdown } from '../documents/document.ts';
import { type Examination, type ExamineOptions, examine } from './examine.ts';
import { extensions } from './extensions.ts';
import { openToRead, type ProjectOptions } from './project.ts';

export interface CheckOptions extends ProjectOptions, ExamineOptions {}

export async function runCheck(options: CheckOptions): Promise<CheckReport> {
  return (await openAndExamine(options)).report;
}

export async function openAndExamine(options: CheckOptions): Promise<Examination> {
  options.onProgress?.('Listing files');
  const { project, notes } = await openToRead({ ...options, withIgnored: true, meanwhile: extensions().checks });
  const examination = await examine(project, options);
  if (project.isWorkingTree) examination.report.notes.unshift(...notes);
  const sources = await sourcesNamed(examination);
  if (sources.length > 0) examination.report.mentions = await extensions().mentions(project.context, sources);
  return examination;
}

/** The named files that no agent loads. A gate or a check of the code is given such files for another purpose. */
async function sourcesNamed({ project: { context }, checks }: Examination): Promise<string[]> {
  const { snapshot, scope, base } = context;
  const files = scope.paths.flatMap((path) => {
    const found = locate(snapshot, path);
    return found?.kind === 'file' && !isMarkdown(path) ? found.path : [];
  });
  if (files.length === 0 || base || !checks.some(({ category }) => category === 'documentation')) return [];
  const { agentFiles } = await discover(context);
  return unique(files).filter((file) => !agentFiles.some(({ path }) => path === file));
}
