import type { CheckContext, CheckOutcome } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import type { Span } from '../../../core/text/text-file.ts';
import { placeOf } from '../../../documents/edit.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { archiveOf, hasLog, logOf, type Reflection } from './log.ts';

/** The outcome of a check that reads the reflection log. */
export async function logOutcome(context: CheckContext, find: () => Promise<Observation[]>): Promise<CheckOutcome> {
  if (!hasLog(context)) return { observations: [], files: [], skipped: 'no reflection log' };
  const [log, archive, observations] = await Promise.all([logOf(context), archiveOf(context), find()]);
  const files = [log.file ?? [], log.fragments, archive.files].flat().map(({ path }) => path);
  return outcomeInScope(
    context,
    { observations, files, problems: [...log.problems, ...archive.problems] },
    'no reflection log',
  );
}

/** The first line of an entry, or of one of its fields. */
export function placeOfEntry({ main }: Reflection, part: Span = main): ReturnType<typeof placeOf> {
  const { file } = main;
  const line = file.lineAround(part.start);
  return { ...placeOf(file, { start: part.start, end: line.end }), subject: file.slice(line) };
}

export function whereIs({ main: { file, start } }: Reflection): string {
  return file.where(start);
}
