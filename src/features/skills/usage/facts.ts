// What the files say about skills. It is plain JSON, so that a hook can keep it for as long as they do not change.

import type { Counts, ObservedHost } from '../../../core/usage.ts';

export type Layer = 'project' | 'global';

/** One of the names under which hosts find a skill. */
export interface Alias {
  /** Of the snapshot. */
  path: string;
  absolute: string;
  /** The observed host that loads it there, and what Claude Code calls it. */
  host?: ObservedHost;
  listedAs: string;
  /** Where it stands itself, behind the links of the folders above it, and where the archive would have it. */
  place: string;
  shelf: string;
  isLink: boolean;
}

export interface SkillFacts {
  name: string;
  layer: Layer;
  aliases: Alias[];
  /** Absolute, behind all links. */
  real: string;
  /** Redacted, since a session's briefing stores it. */
  description: string;
  category: string;
  /** What its line in the listing costs. */
  tokens: number;
  /** Written by an agent, or adopted. */
  isManaged: boolean;
  isPinned: boolean;
  isCommitted: boolean;
  /** What AutoHarness has counted. It has no opportunity where its anchor cannot be compared. */
  sidecar?: Omit<Counts, 'opportunity'> & { opportunity?: number; anchor: number };
  /** Why it gets no verdict. */
  doubt?: string;
  /** Why it is archived only by name. */
  onlyByName?: string;
  /** The files that name it, as `file:line`. */
  mentions: string[];
  /** The other skills that name it, by their `real`. */
  namedBy: string[];
  /** The subagents that preload it. */
  preloadedBy: string[];
}

export interface Terms {
  maturity: number;
  capacity: number;
  isReviewSuspended: boolean;
}

export interface Facts {
  skills: SkillFacts[];
  terms: Record<Layer, Terms>;
  /** It is enabled, and has its own index and its own archiving. */
  hasAutoHarness: boolean;
  notes: string[];
}

/** The folders of skills whose paths do not show what they are. */
export function watchedIn({ skills }: Facts): string[] {
  return skills.map(({ real }) => real).filter((real) => !/[/\\]skills?[/\\]/.test(real));
}
