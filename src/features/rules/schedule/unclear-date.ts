import type { Observation } from '../../../core/finding.ts';
import { ambiguityOf } from '../../../formats/dates.ts';

/** A finding for a text that starts with an ambiguous date, since nobody can tell when that is overdue. */
export function unclearDate(
  text: string,
  place: Pick<Observation, 'file' | 'line' | 'column' | 'subject'>,
): Observation[] {
  const ambiguity = ambiguityOf(text);
  if (ambiguity === undefined) return [];
  return [
    { severity: 'warning', ...place, message: `the date ${ambiguity}`, evidence: [{ text: 'write it as YYYY-MM-DD' }] },
  ];
}
