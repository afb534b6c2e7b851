import type { Snapshot } from './snapshot/snapshot.ts';

/** Where a project installs its programs. */
export const OWN_PROGRAMS = ['node_modules/.bin', '.venv/bin', '.venv/Scripts', 'venv/bin'];

/** A program that executes a repository's configuration, and so needs the user's trust. */
export interface ProjectTool {
  program: string;
  /** Where it runs, relative to the root. */
  folder: string;
  /** The arguments with which it only reports. */
  reads: string[];
  /** The arguments with which it rewrites files. */
  writes?: string[];
  /** The files that it executes or obeys. Trust ends when one of them changes. */
  scripts: string[];
  /** Its settings in a file that changes for many other reasons, such as `package.json`. */
  settings?: string;
  /** The command of a rule, which a shell runs. */
  line?: string;
}

/** `changed` was trusted as it once was. `confined` may not run for this caller. */
export type Trust = 'trusted' | 'untrusted' | 'changed' | 'not-installed' | 'confined';

export interface ProgramOutput {
  status: number;
  stdout: string;
  stderr: string;
}

/** What a program left different at one path. A link's bytes are its target. */
export interface FileChange {
  path: string;
  before: FileState | undefined;
  after: (FileState & { bytes: Uint8Array }) | undefined;
}

export interface FileState {
  kind: 'file' | 'link';
  hash: string;
  mode: number;
}

export interface Tools {
  trustIn(snapshot: Snapshot, tool: ProjectTool): Promise<Trust>;
  /** Whether these are the files on disk. A tool always works on a copy, which then has what git ignores too. */
  isOnDisk(snapshot: Snapshot): boolean;
  /** Both throw a `UserError` for a tool that is not trusted, cannot start, or goes over a limit. */
  read(snapshot: Snapshot, tool: ProjectTool): Promise<ProgramOutput>;
  write(snapshot: Snapshot, tool: ProjectTool): Promise<ProgramOutput & { changed: Map<string, Uint8Array> }>;
}

export function commandOf({ program, folder, line }: ProjectTool, args: string[]): string {
  return line ?? `${[program, ...args].join(' ')}${folder === '' ? '' : ` (in ${folder})`}`;
}
