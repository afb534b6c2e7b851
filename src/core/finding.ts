import type { Part } from './plan/plan.ts';

/** The gravest first. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;

export type Severity = (typeof SEVERITIES)[number];

export interface Evidence {
  text: string;
  commit?: Commit;
  /** Where the judged change did it. A file that is gone has no line. */
  place?: { file: string; line?: number | undefined };
}

export interface Commit {
  id: string;
  /** Seconds since the epoch. */
  time: number;
  subject: string;
}

/** Lines and columns count from 1, and the end is the first place after the text. */
export interface Range {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface TextEdit extends Range {
  file: string;
  text: string;
}

/** Planned against the snapshot that was checked, so the fixes of one run can be merged. */
export interface Fix extends Part {
  safety: 'safe' | 'review';
  /** The same change for an editor. Undefined if the fix does more than replace text. */
  edits?: TextEdit[];
}

/** What a check reports. The engine adds the id and applies the policy. */
export interface Observation {
  severity: Severity;
  file: string;
  line: number;
  column: number;
  /** Undefined in a finding about a whole file. */
  endLine?: number;
  endColumn?: number;
  /** The text as it stands in the file. */
  subject: string;
  message: string;
  evidence: Evidence[];
  /** What should stand in the subject's place. */
  suggestion?: string;
  fix?: Fix;
  /** A sentence that all findings with one cause share, such as a moved folder. */
  cause?: string;
  /** How large the fault is, in any unit, such as the bytes over a limit. A baseline accepts it only while it does not grow. */
  size?: number;
  /** Tells it from others with the same subject, where the subject is only a mask. It is stored, so it holds no secret. */
  identity?: string;
  /** It is listed before the others of its file. */
  isUrgent?: boolean;
  /** The check has compared both sides of the judged change, which caused this. The engine need not look at the base. */
  isOfChange?: boolean;
}

/** A finding that a person wants to see no more. */
export interface Silencing {
  finding: Finding;
  reason: string;
}

export interface Finding extends Observation {
  id: string;
  check: string;
}
