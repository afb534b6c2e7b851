import type { Severity } from '../../core/finding.ts';
import { CUE_MEANINGS, type Cue } from '../../documents/cues.ts';
import type { Fault, Story } from './claim.ts';

type Grade = Severity | 'silent';

const RANK: Record<Grade, number> = { silent: 0, info: 1, warning: 2, error: 3 };

/**
 * The one grading table: the most that a false claim can be, by its history and by each cue around it.
 *
 * A line that is older than the break cannot be telling of it, so words of the past do not excuse an `untouched` claim.
 * `unproven` is a claim that was written after the break, or never held.
 */
// biome-ignore format: it is a table
const TABLE: Record<Cue | 'none', Record<'untouched' | 'edited' | 'unproven', Grade>> = {
  none:      { untouched: 'error',   edited: 'warning', unproven: 'warning' },
  past:      { untouched: 'error',   edited: 'info',    unproven: 'info' },
  example:   { untouched: 'warning', edited: 'info',    unproven: 'info' },
  optional:  { untouched: 'warning', edited: 'info',    unproven: 'info' },
  made:      { untouched: 'warning', edited: 'info',    unproven: 'info' },
  elsewhere: { untouched: 'warning', edited: 'info',    unproven: 'info' },
  sample:    { untouched: 'info',    edited: 'info',    unproven: 'info' },
  denied:    { untouched: 'info',    edited: 'info',    unproven: 'info' },
  dated:     { untouched: 'info',    edited: 'info',    unproven: 'info' },
  gone:      { untouched: 'silent',  edited: 'silent',  unproven: 'silent' },
};

export interface Verdict {
  severity: Severity;
  /** Why it is only `info`. */
  doubt: string | undefined;
}

/** Undefined when nothing is to be said. `story` is undefined for a claim that never held. */
export function grade(story: Story | undefined, cues: Iterable<Cue>, fault: Fault): Verdict | undefined {
  const column = story === 'untouched' || story === 'edited' ? story : 'unproven';
  const noProof =
    story === 'late' ? 'the line was written after it was gone' : 'history does not show that it ever held';
  const limits: [Grade, string | undefined][] = [
    [fault.doubt === undefined ? TABLE.none[column] : 'info', fault.doubt],
    ...[...cues].map((cue): [Grade, string] => [
      TABLE[cue][fault.decisiveCues?.includes(cue) ? 'unproven' : column],
      CUE_MEANINGS[cue],
    ]),
    [column === 'unproven' ? (fault.withoutProof ?? 'silent') : 'error', noProof],
    [fault.isNeverError ? 'warning' : 'error', undefined],
  ];
  const [severity, reason] = limits.reduce((lowest, limit) => (RANK[limit[0]] < RANK[lowest[0]] ? limit : lowest));
  return severity === 'silent' ? undefined : { severity, doubt: severity === 'info' ? reason : undefined };
}
