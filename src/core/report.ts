import type { CheckStatus, Problem } from './check.ts';
import type { Figures } from './figures.ts';
import type { Finding } from './finding.ts';

// The reasons for skipping a check that a report has to tell from the others.
export const SWITCHED_OFF = 'switched off in harness-gc.json';
export const NO_INSTRUCTIONS = 'no instruction files';
export const NEEDS_WORKING_TREE = 'it needs the working tree';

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
  /** Findings that the baseline accepts. */
  accepted?: number;
  /** Findings that a comment or an entry of `ignore` silences. */
  silenced?: number;
  /** Entries of the baseline and of `ignore` that match nothing any more. The notes speak of them too. */
  unmatched?: Unmatched[];
  /** The instructions that speak of the source files which the user named. */
  mentions?: SourceMention[];
  /** What checks measured, such as a trend's series. */
  figures?: Figures;
  now: Date;
}

export interface Unmatched {
  /** The file that holds the entry. */
  file: string;
  line: number;
  entry: string;
}

export interface SourceMention {
  /** The source file that is spoken of. */
  source: string;
  /** Where the instruction stands. */
  file: string;
  line: number;
  by: 'path' | 'folder' | 'rule' | 'name' | 'witness';
  /** The path, pattern or name as it is written, or the reviewed statement. */
  subject: string;
  /** The instruction's line, cut around the subject. */
  text: string;
}
