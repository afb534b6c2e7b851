/** What checks measure besides their findings. Each key belongs to one check. */
export interface Figures {
  hotspots?: Hotspot[];
  coupling?: { snapshots: { commit: string | undefined; date: string }[]; modules: ModuleCoupling[] };
  reviewed?: Reviewed;
  start?: StartCost[];
  [key: string]: unknown;
}

export interface Hotspot {
  file: string;
  commits: number;
  complexity: number;
  score: number;
}

export interface ModuleCoupling {
  module: string;
  /** From the earliest snapshot to the present. Null where the module stood alone. */
  instability: (number | null)[];
  outgoing: number[];
  incoming: number[];
}

/** What one host loads at every start, in estimated tokens. */
export interface StartCost {
  /** Such as `claude`. */
  host: string;
  /** Such as "Claude Code". */
  name: string;
  tokens: number;
  /** Where a change is judged: the figure without it. */
  tokensBefore?: number;
  /** The largest first. */
  parts: CostPart[];
}

/** A file's text, or for a skill, a command or a subagent its entry in the host's list. */
export interface CostPart {
  kind: 'instructions' | 'import' | 'rule' | 'skill' | 'command' | 'subagent';
  file: string;
  /** What the list calls it. */
  name?: string;
  tokens: number;
  /** The file is over the host's limit, and `tokens` is what the host reads of it. */
  isCut?: true;
}

/** Of the text that loads at every start, in estimated tokens. */
export interface Reviewed {
  tokens: number;
  of: number;
}

export interface ReviewedFile extends Reviewed {
  file: string;
}

export function reviewedInAll(files: Reviewed[]): Reviewed {
  return files.reduce((sum, { tokens, of }) => ({ tokens: sum.tokens + tokens, of: sum.of + of }), {
    tokens: 0,
    of: 0,
  });
}
