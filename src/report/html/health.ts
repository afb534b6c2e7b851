import type { Hotspot, ModuleCoupling, ReviewedFile } from '../../core/figures.ts';
import type { Commit, Finding, Observation } from '../../core/finding.ts';
import type { CheckReport } from '../../core/report.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';

/** Rows, or else the sentence that says why there are none. */
export type Section<Row> = { rows: Row[]; note?: string } | { absence: string };

/** All that one page says about a harness. Every count of today's findings is taken from `report.findings`. */
export interface Health {
  name: string;
  /** The last commit of what was checked. */
  commit: Commit | undefined;
  /** That commit itself was checked, and not the files of today. */
  isOfCommit: boolean;
  /** Set when the findings are only those that are new since this commit. */
  base: Commit | undefined;
  report: CheckReport;
  /** What the command was told not to look at, as phrases. */
  unselected: string[];
  /** Patterns of the policy. */
  ignoredFiles: string[];
  /** Findings that the command has just fixed. */
  fixed: number;
  commands: PageCommands;
  /** The files that the findings are about. */
  snapshot: Snapshot;
  maxFileBytes: number;
  /** Oldest first. */
  past: Section<PastPoint>;
  /** The dearest first. */
  loads: Section<Load>;
  limits: Section<JudgedLimit>;
  reviewed: Section<ReviewedFile>;
  rules: Section<RuleStanding> | undefined;
  skills: Section<SkillCost>;
  hotspots: Section<Hotspot>;
  coupling: Section<ModuleCoupling>;
}

/** They see what the page's own command saw. Nothing can be done about a past commit, so that has none. */
export interface PageCommands {
  /** Together these apply all the safe fixes. */
  safeFixes: string[];
  fixOf(finding: Finding): string | undefined;
  trim?: string;
  review?: string;
}

/** What the page would have listed at an earlier commit. */
export interface PastPoint {
  commit: Commit;
  findings: Pick<Finding, 'check' | 'severity'>[];
  references: number;
  /** What each host loaded at every start, by its id, without anybody's own files. */
  tokens: Record<string, number>;
}

/** What a host loads when it starts at the project's root. */
export interface Load {
  host: string;
  name: string;
  tokens: number;
  /** The share of files that are in no commit, such as `CLAUDE.local.md`. */
  personalTokens: number;
  /** They add up to `tokens`. */
  parts: LoadedPart[];
}

/** A section of a file, or a host's list of skills, commands or subagents, which has no file. */
export interface LoadedPart {
  title: string;
  file?: string;
  tokens: number;
}

/** The worst case of one limit. */
export interface Limit {
  host: string;
  /** What is measured, such as a file's name. */
  of: string;
  used: number;
  most: number;
  unit: 'byte' | 'character' | 'line' | 'token';
  /** The host only recommends it. */
  isAdvice?: boolean;
  /** Why its finding has another figure. */
  remark?: string;
  /** How many other files, folders or hosts are over it too. */
  othersOver: number;
  /** What `context-budget` makes of it, before the policy and the selection have had their say. */
  observation?: Observation;
}

export interface JudgedLimit extends Limit {
  finding?: Finding;
  whyNoFinding?: string;
}

export interface RuleStanding {
  name: string;
  frequency: string;
  lastRun: string | null;
  lastStatus: string | null;
  due: boolean;
  /** On the page of `run`, for a rule that took part. */
  thisRun?: { status: string; reason?: string; notes: string[]; fixed: number };
}

export interface SkillCost {
  name: string;
  tokens: number;
  /** Unknown without the user's transcripts. */
  use?: { state: string; uses: number; opportunity: number };
}
