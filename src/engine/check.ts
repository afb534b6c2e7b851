import type { Check } from '../core/check.ts';
import type { CheckReport } from '../core/report.ts';
import type { Examination } from './examine.ts';
import { openToRead, type ProjectOptions } from './project.ts';

export interface CheckOptions extends ProjectOptions {
  skip?: string[];
  all?: boolean;
  /** In place of the usual ones. */
  checks?: Check[];
  onProgress?: (text: string) => void;
}

export async function runCheck(options: CheckOptions): Promise<CheckReport> {
  return (await openAndExamine(options)).report;
}

export async function openAndExamine(options: CheckOptions): Promise<Examination> {
  options.onProgress?.('Listing files');
  // The checks load while git starts.
  const loading = import('./examine.ts');
  const { project, notes } = await openToRead({ ...options, withIgnored: true });
  const examination = await (await loading).examine(project, options);
  if (project.isWorkingTree) examination.report.notes.unshift(...notes);
  return examination;
}
