import type { CheckReport } from '../core/report.ts';
import { type Examination, type ExamineOptions, examine } from './examine.ts';
import { extensions } from './extensions.ts';
import { openToRead, type ProjectOptions } from './project.ts';

export interface CheckOptions extends ProjectOptions, ExamineOptions {}

export async function runCheck(options: CheckOptions): Promise<CheckReport> {
  return (await openAndExamine(options)).report;
}

export async function openAndExamine(options: CheckOptions): Promise<Examination> {
  options.onProgress?.('Listing files');
  // The checks load while git starts.
  const loading = extensions().checks();
  const { project, notes } = await openToRead({ ...options, withIgnored: true });
  await loading;
  const examination = await examine(project, options);
  if (project.isWorkingTree) examination.report.notes.unshift(...notes);
  return examination;
}
