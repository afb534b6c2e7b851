import type { Severity } from '../../core/finding.ts';
import { CUE_MEANINGS, type Cue } from '../../documents/cues.ts';
import { CIRCUMSTANCE_MEANINGS } from './circumstances.ts';
import type { Blame, Circumstance, Fault, Story } from './claim.ts';

type Grade = Severity | 'silent';
type Column = 'broke' | 'wrote' | 'untouched' | 'edited' | 'unproven';
type Row = 'none' | Cue | Circumstance;

const RANK: Record<Grade, number> = { silent: 0, info: 1, warning: 2, error: 3 };

/**
 * The one grading table: the most that a false claim can be, by its history, its cues and its circumstances.
 *
 * The first two columns are the gate's: the judged change `broke` a claim that stands, or `wrote` a false one. The others
 * tell what the document had to do with the break. An `unproven` claim was written after it, or never held.
 * A line that is older than the break cannot be telling of it, so words of the past do not excuse an `untouched` claim.
 */
// biome-ignore format: it is a table
const TABLE: Record<Row, Record<Column, Grade>> = {
  none:      { broke: 'error',   wrote: 'error',   untouched: 'error',   edited: 'warning', unproven: 'warning' },

  past:      { broke: 'error',   wrote: 'info',    untouched: 'error',   edited: 'info',    unproven: 'info' },
  example:   { broke: 'error',   wrote: 'info',    untouched: 'warning', edited: 'info',    unproven: 'info' },
  optional:  { broke: 'error',   wrote: 'info',    untouched: 'warning', edited: 'info',    unproven: 'info' },
  made:      { broke: 'error',   wrote: 'info',    untouched: 'warning', edited: 'info',    unproven: 'info' },
  elsewhere: { broke: 'error',   wrote: 'info',    untouched: 'warning', edited: 'info',    unproven: 'info' },
  sample:    { broke: 'warning', wrote: 'info',    untouched: 'info',    edited: 'info',    unproven: 'info' },
  denied:    { broke: 'warning', wrote: 'info',    untouched: 'info',    edited: 'info',    unproven: 'info' },
  dated:     { broke: 'info',    wrote: 'info',    untouched: 'info',    edited: 'info',    unproven: 'info' },
  gone:      { broke: 'silent',  wrote: 'silent',  untouched: 'silent',  edited: 'silent',  unproven: 'silent' },

  account:   { broke: 'warning', wrote: 'error',   untouched: 'error',   edited: 'warning', unproven: 'warning' },
  told:      { broke: 'error',   wrote: 'warning', untouched: 'error',   edited: 'warning', unproven: 'warning' },
  broughtIn: { broke: 'error',   wrote: 'warning', untouched: 'error',   edited: 'warning', unproven: 'warning' },
  alone:     { broke: 'error',   wrote: 'error',   untouched: 'error',   edited: 'warning', unproven: 'info' },
  inPassing: { broke: 'error',   wrote: 'error',   untouched: 'error',   edited: 'info',    unproven: 'info' },
  loose:     { broke: 'error',   wrote: 'error',   untouched: 'info',    edited: 'info',    unproven: 'info' },
};

const MEANINGS = { ...CUE_MEANINGS, ...CIRCUMSTANCE_MEANINGS };

export interface Verdict {
  severity: Severity;
  /** Why it is only `info`. */
  doubt: string | undefined;
}

/** A false claim, as the table needs it. `story` is undefined for one that never held. */
export interface Case {
  story: Story | undefined;
  rows: (Cue | Circumstance)[];
  fault: Fault;
}

/** By history alone. Undefined when nothing is to be said. */
export function grade(one: Case): Verdict | undefined {
  return gradeIn(one.story === undefined || one.story === 'late' ? 'unproven' : one.story, one);
}

/** Both sides of a judged change are known, which can only add to what history shows. */
export function gradeInGate(blame: Blame, one: Case): Verdict | undefined {
  const [plain, blamed] = [grade(one), blame === 'repeated' ? undefined : gradeIn(blame, one)];
  return RANK[blamed?.severity ?? 'silent'] > RANK[plain?.severity ?? 'silent'] ? blamed : plain;
}

function gradeIn(column: Column, { story, rows, fault }: Case): Verdict | undefined {
  const { doubt, decisiveCues = [], withoutProof = 'silent', isAdvisory, isNeverError, mayBeMeant } = fault;
  const isUnproven = story === undefined || story === 'late';
  const noProof =
    story === 'late' ? 'the line was written after it was gone' : 'history does not show that it ever held';
  const mayBeRight = column !== 'broke' && (column === 'wrote' ? mayBeMeant : isNeverError);
  const limits: [Grade, string | undefined][] = [
    [doubt === undefined ? TABLE.none[column] : 'info', doubt],
    ...rows.map((row): [Grade, string] => [
      TABLE[row][decisiveCues.some((cue) => cue === row) ? 'unproven' : column],
      MEANINGS[row],
    ]),
    [isUnproven && withoutProof !== 'warning' ? withoutProof : 'error', noProof],
    [isAdvisory || mayBeRight ? 'warning' : 'error', undefined],
  ];
  const [severity, reason] = limits.reduce((lowest, limit) => (RANK[limit[0]] < RANK[lowest[0]] ? limit : lowest));
  return severity === 'silent' ? undefined : { severity, doubt: severity === 'info' ? reason : undefined };
}
