// What hosts' transcripts say about skills. It holds names and paths, and never the text of a prompt.

export type ObservedHost = 'claude' | 'codex';

/**
 * How a session met a skill. `view` and `agent` do not count as uses. `agent` is a call of a subagent, whose definition
 * may preload skills.
 */
export type Channel = 'tool' | 'slash' | 'preload' | 'mention' | 'read' | 'view' | 'agent';

/** A skill as a listing offered it. Codex also says where it lies. */
export type Listed = [name: string, isDescribed: boolean, folder?: string];

export interface Contact {
  id: string;
  channel: Channel;
  /** The session's current folder, and the one in which it began. */
  places: string[];
  time?: string;
  name?: string;
  /** The skill's folder, or for a view the file. */
  path?: string;
  hasFailed?: boolean;
}

/** Requests that were made in one folder under one listing. */
export interface Exposure {
  host: ObservedHost;
  place: string;
  /** Undefined where the transcript has none. */
  listing: Listed[] | undefined;
  requests: number;
}

export interface Counts {
  opportunity: number;
  uses: number;
  views: number;
}

/** The skills that harness-gc found when it last scanned a project, or the user's own folders. */
export interface SkillScan {
  /** By folder, each with its sidecar's anchor, or 0. */
  skills: Record<string, number>;
  /** Of a project: by the folder of each global skill, a place that names it, or ''. */
  holds?: Record<string, string>;
  /** How many requests were known by then. */
  requests: number;
}

/** Each request and contact is in it once, however many transcripts repeat it. */
export interface Usage {
  exposures: Exposure[];
  contacts: Contact[];
  /** By a skill's folder: what had been counted when its probation began anew. */
  anchors: Map<string, Counts>;
  /** By a project's root, or by `Personal.globalScope`. */
  scans: Map<string, SkillScan>;
  /** Transcripts that could not be read to their end. */
  unread: string[];
}

/** The user's side of a project. A check has it only with `--user`. */
export interface Personal {
  env: Record<string, string | undefined>;
  /** The project's root, and then its other worktrees. */
  checkouts: string[];
  /** Tells one set of the user's folders from another. It is no path. */
  globalScope: string;
  /** The absolute path for a path of the snapshot. */
  absolute(path: string): string;
  /** Undefined if nothing is there. */
  realPathOf(absolute: string): string | undefined;
  /** Reads the transcripts that are new, and counts. `watched` are folders of skills that are not in a usual place. */
  usage(watched: string[]): Usage;
  /** The exposures of the requests that were known at that scan. */
  exposuresAt(scan: SkillScan): Exposure[];
}
