import type { CheckContext, CheckOutcome } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { listed } from '../../../core/text/phrases.ts';
import type { Span } from '../../../core/text/text-file.ts';
import { placeOf } from '../../../documents/edit.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { isEntryField } from '../format/entries.ts';
import { fieldsOf } from '../format/entry-fields.ts';
import { archiveOf, logOf, type Reflection } from './log.ts';
import { hasLog, WITHOUT_LOG } from './places.ts';

/** The outcome of a check that reads the reflection log. */
export async function logOutcome(context: CheckContext, find: () => Promise<Observation[]>): Promise<CheckOutcome> {
  if (!hasLog(context)) return WITHOUT_LOG;
  const [log, archive, observations] = await Promise.all([logOf(context), archiveOf(context), find()]);
  const files = [log.file ?? [], log.fragments, archive.files].flat().map(({ path }) => path);
  const outcome = outcomeInScope(
    context,
    { observations, files, problems: [...log.problems, ...archive.problems] },
    'no reflection log',
  );
  const checked = new Set(outcome.files);
  return { ...outcome, notes: unknownLabelNotes(log.active.filter(({ main }) => checked.has(main.file.path))) };
}

export function hasOnlyUnknownLabels({ main }: Reflection): boolean {
  // Under a dated heading or in front matter, labels are free.
  if (main.dialect !== 'standard' || main.date !== undefined) return false;
  const fields = fieldsOf(main);
  return fields.length > 1 && !fields.some(({ key }) => isEntryField(key));
}

export function unknownLabelNotes(entries: Reflection[]): string[] {
  const places = entries.filter(hasOnlyUnknownLabels).map(whereIs);
  if (places.length === 0) return [];
  return [
    `The labels at ${listed(places, 3)} are unknown, so no check reads what they say. Use Date, Task, Surprise and Proposal.`,
  ];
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
