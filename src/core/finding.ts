import type { Part } from './plan/plan.ts';

export type Severity = 'error' | 'warning' | 'info';

export interface Evidence {
  text: string;
  commit?: Commit;
}

export interface Commit {
  id: string;
  /** Seconds since the epoch. */
  time: number;
  subject: string;
}

/** Planned against the snapshot that was checked, so the fixes of one run can be merged. */
export interface Fix extends Part {
  safety: 'safe' | 'review';
}

/** What a check reports. The workflow adds the identity and applies the policy. */
export interface Observation {
  severity: Severity;
  file: string;
  line: number;
  column: number;
  /** The text as it stands in the file. */
  subject: string;
  message: string;
  evidence: Evidence[];
  /** What should stand in the subject's place. */
  suggestion?: string;
  fix?: Fix;
  /** A sentence that all findings with one cause share, such as a moved folder. */
  cause?: string;
  /** It is listed before the others of its file. */
  isUrgent?: boolean;
}

export interface Finding extends Observation {
  id: string;
  check: string;
}
