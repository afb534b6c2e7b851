/** What checks measure besides their findings. Each key belongs to one check. */
export interface Figures {
  hotspots?: Hotspot[];
  coupling?: { snapshots: { commit: string | undefined; date: string }[]; modules: ModuleCoupling[] };
  reviewed?: Reviewed;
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

/** Of the text that loads at every start, in estimated tokens. */
export interface Reviewed {
  tokens: number;
  of: number;
}
