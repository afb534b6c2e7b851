import type { CheckStatus, Problem } from './check.ts';
import type { Figures } from './figures.ts';
import type { Finding } from './finding.ts';

/** What a run of checks found. Reporters only format it. */
export interface CheckReport {
  checks: CheckStatus[];
  /** By file, line and column. `info` findings are present only when they were asked for. */
  findings: Finding[];
  problems: Problem[];
  /** Sentences about anything that makes the result less complete, such as a shallow clone. */
  notes: string[];
  filesChecked: number;
  referencesChecked: number;
  /** `info` findings that were left out. */
  hidden: number;
  /** What checks measured, such as a trend's series. */
  figures?: Figures;
  now: Date;
}
