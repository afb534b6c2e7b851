import type { Hotspot, ModuleCoupling } from '../../core/figures.ts';
import type { Commit } from '../../core/finding.ts';
import type { CheckReport } from '../../core/report.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';

/** Rows, or else the sentence that says why there are none. */
export type Section<Row> = { rows: Row[]; note?: string } | { absence: string };

/** All that one page says about a harness. */
export interface Health {
  name: string;
  /** The last commit of what was checked. */
  commit: Commit | undefined;
  /** What the findings are limited to, as phrases. */
  limits: string[];
  report: CheckReport;
  /** The files that the findings are about. */
  snapshot: Snapshot;
  maxFileBytes: number;
  /** Oldest first. */
  decay: Section<DecayPoint>;
  loads: Section<Load>;
  rules: Section<RuleStanding>;
  skills: Section<SkillCost>;
  hotspots: Section<Hotspot>;
  coupling: Section<ModuleCoupling>;
}

/** The stale references at one time. The working tree has no commit. */
export interface DecayPoint {
  commit: Commit | undefined;
  date: Date;
  errors: number;
  warnings: number;
  references: number;
}

/** What a host loads when it starts at the project's root. */
export interface Load {
  host: string;
  instructionTokens: number;
  skillTokens: number;
  limits: Limit[];
}

export interface Limit {
  /** What is measured, such as a file's name. */
  of: string;
  used: number;
  most: number;
  unit: 'byte' | 'character' | 'line';
  /** The host only recommends it. */
  isAdvice?: boolean;
}

export interface RuleStanding {
  name: string;
  frequency: string;
  lastRun: string | null;
  lastStatus: string | null;
  due: boolean;
}

export interface SkillCost {
  name: string;
  tokens: number;
  /** Unknown without the user's transcripts. */
  use?: { state: string; uses: number; opportunity: number };
}
