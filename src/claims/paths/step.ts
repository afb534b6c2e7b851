import type { Change } from '../../core/history.ts';

/** Where something went. The path exists now. */
export interface Successor {
  path: string;
  /** History shows a move, a split into a folder, or a port to another extension. A `guess` rests on a name. */
  how: 'moved' | 'split' | 'ported' | 'guess';
  /** The changes that took it there, oldest first. */
  steps: Change[];
  /** The content can be followed to this path and no other. */
  verified: boolean;
}

/** What one change did with a file or folder. The path may be gone again. */
export interface Step extends Omit<Successor, 'steps'> {
  /** Of a folder that moved: the files that it took along, by their new paths. */
  files?: string[];
}

/** The names that a file had on its way to being deleted. */
interface Loss {
  renames: { to: string; change: Change }[];
  deletion: Change;
}

/** Where the search for something ended. Its `loss` counts if it has no successor, or only a guessed one. */
export interface Trail {
  successor?: Successor | undefined;
  loss?: Loss | undefined;
}
