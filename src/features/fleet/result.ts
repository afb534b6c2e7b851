import type { CheckStatus } from '../../core/check.ts';
import type { CheckReport } from '../../core/report.ts';

/** One repository to check. It may cross a queue, so it is plain JSON and holds no credential. */
export interface Job {
  version: 1;
  /** An absolute folder, or a git URL. */
  location: string;
  selection: { only?: string[]; skip?: string[]; all?: boolean; docs?: boolean; baseline?: boolean };
  now: string;
  /** The most time that it may take. */
  seconds: number;
  /** The stamp of the inspection that the sender already has. */
  known?: string;
}

export type Answer =
  | { status: 'checked'; inspection: Inspection }
  | { status: 'unchanged' }
  /** With `isTransient`, another try may work. */
  | { status: 'failed'; reason: string; isTransient?: boolean };

export interface Inspection {
  commit: string;
  /** The commit, and whether its history was whole. */
  stamp: string;
  /** Redacted, and its fixes have no operations. */
  report: Omit<CheckReport, 'now'>;
  prints: Fingerprint[];
}

/** Enough of a skill or a rule to recognise its copies, without its text. */
export interface Fingerprint {
  kind: string;
  name: string;
  file: string;
  /** Of its lines, whatever the white space. */
  hash: string;
  /** The smallest hashes of its lines, in order. */
  sketch: number[];
  /** Of the last commit to its file, in seconds. */
  time: number;
}

export interface RepositoryResult {
  /** As it was given, without credentials. */
  source: string;
  status: Exclude<CheckStatus['status'], 'skipped'>;
  reason?: string;
  commit?: string;
  /** The result of an earlier run still held. */
  unchanged: boolean;
  report: CheckReport;
}

export interface CheckTally {
  check: string;
  summary: string;
  repositories: number;
  findings: number;
}

/** A skill or rule that several repositories have, in more than one version. */
export interface DriftedCopy {
  kind: string;
  name: string;
  /** The newest first. */
  versions: {
    /** When it first appeared. */
    date: string;
    /** About how many of its lines the newest has too, in percent. */
    likeness: number;
    places: { source: string; file: string }[];
  }[];
}

export interface FleetReport {
  /** In the order of their sources. */
  repositories: RepositoryResult[];
  /** The most widespread first, as are the copies. */
  findingsByCheck: CheckTally[];
  copies: DriftedCopy[];
  selection: Job['selection'];
  notes: string[];
  now: Date;
}
