import type { ByContent } from './by-content/by-content.ts';
import type { Figures } from './figures.ts';
import type { Observation } from './finding.ts';
import type { History } from './history.ts';
import type { Network } from './network.ts';
import type { Policy } from './policy/policy.ts';
import type { PathIndex } from './snapshot/path-index.ts';
import type { Snapshot } from './snapshot/snapshot.ts';
import type { Tools } from './tools.ts';
import type { Personal } from './usage.ts';

export type Category =
  | 'documentation'
  | 'harness'
  | 'memory'
  | 'learning'
  | 'schedule'
  | 'convention'
  | 'dead-code'
  | 'dependency'
  | 'fitness';

/** The checks of these are about the project's source code, and not about what agents load. */
export const OF_CODE: Category[] = ['convention', 'dead-code', 'dependency', 'fitness'];

/** What a check cannot run without. */
export type Need = 'history' | 'working-tree';

interface Scope {
  /** Files and folders that the user named, relative to the root. Empty means the whole project. */
  paths: string[];
  /** All Markdown counts, not only what agents load. */
  docs: boolean;
  /** The checks that the user named by id. */
  named: string[];
  /** These files are the documents, and no others. */
  documents?: string[];
}

/** The computer that the check runs on. Asking runs nothing. */
export interface Machine {
  /** Whether a program is on PATH. */
  hasProgram(name: string): boolean;
  /** Whether a path of the project is on the disk, even where the snapshot cannot see, as in a submodule. */
  hasPath(path: string): boolean;
  /** Whether the project's absolute path has a space in it. */
  hasSpaceInRoot: boolean;
  /** The snapshot's name for an absolute path in the project or in the user's home. */
  nameFor(absolute: string): string | undefined;
}

/** JSON that one build has computed for one project. A key must hold all else that its value depends on. */
export interface KeptValues {
  read<Value>(key: unknown): Value | undefined;
  write(key: unknown, value: object): void;
}

/** Enough to read files that are known by name. */
export type Files = Pick<CheckContext, 'snapshot' | 'policy'>;

/** Everything that a check can reach. */
export interface CheckContext {
  snapshot: Snapshot;
  /** With `--user`, the user's agent files, as `~/.claude/CLAUDE.md`. The snapshot reads them by these names. */
  userFiles: PathIndex;
  /** Agent files that git ignores. Hosts load them all the same. */
  ignored: {
    /** The instruction files that git came across, at any depth. */
    instructions: string[];
    /** False where findings are published, or compared with a commit. */
    areChecked: boolean;
  };
  history: History;
  /**
   * The project before the change, when one change is judged, as with `--staged` and `--since`. The history then ends at
   * this base, and all that differs from it is the one change `uncommitted`.
   */
  base?: CheckContext | undefined;
  /**
   * Set while one document is typed in. It is then the only document, and what is known of the rest of the project is
   * taken from `before`, which has been checked and differs in nothing else.
   */
  editing?: { path: string; before: CheckContext };
  /**
   * Set while fixes are tried. A check may then leave out a finding of severity `info` that has no fix, and any finding
   * outside `files`.
   */
  trial?: { files: ReadonlySet<string> | undefined };
  machine: Machine;
  kept: KeptValues;
  byContent: ByContent;
  tools(): Promise<Tools>;
  /** Undefined unless the user asked for checks by name. */
  network: (() => Promise<Network>) | undefined;
  /** Undefined without `--user`. */
  personal: (() => Promise<Personal>) | undefined;
  policy: Policy;
  scope: Scope;
  now: Date;
}

/** The context under which answers about the project's code and history are kept. */
export function beforeEdit(context: CheckContext): CheckContext {
  return context.editing?.before ?? context;
}

/** A file that could not be examined. The other files still are. */
export interface Problem {
  file: string;
  message: string;
  hint: string;
}

export interface CheckOutcome {
  observations: Observation[];
  /** The files that the check looked at. */
  files: string[];
  /** How many references it resolved, for the summary line. */
  references?: number;
  /** Any problem makes the check `failed`; its observations are still shown. */
  problems?: Problem[];
  /** Why there was nothing to look at. */
  skipped?: string;
  /** For the JSON `result`. */
  result?: Figures;
  /** Sentences about anything that makes the result less complete. */
  notes?: string[];
}

export interface Check {
  id: string;
  category: Category;
  /** One sentence. */
  summary: string;
  /** Markdown for `explain` and the check reference: the evidence, the severities and the fix. */
  explanation: string;
  needs: Need[];
  find(context: CheckContext): Promise<CheckOutcome>;
}

/** A check that does not run by default. Its file loads only when it runs or is explained. */
export interface LazyCheck extends Pick<Check, 'id' | 'category'> {
  load(): Promise<Check>;
}

export type ListedCheck = Check | LazyCheck;

export async function loadCheck(check: ListedCheck): Promise<Check> {
  return 'load' in check ? check.load() : check;
}

export interface CheckStatus {
  id: string;
  status: 'passed' | 'findings' | 'skipped' | 'failed';
  reason?: string;
}
