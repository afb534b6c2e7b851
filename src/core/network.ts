import type { ProgramOutput } from './tools.ts';

export interface PythonIndex {
  url: string;
  /** uv finds its credentials by this. */
  name?: string;
}

/** Where some settings say that Python packages come from. */
export interface PythonIndexes {
  /** Indexes that take the place of PyPI. */
  main: PythonIndex[];
  /** Indexes that are asked before the main one. */
  extra: PythonIndex[];
}

export type Ecosystem = 'npm' | 'PyPI';

export interface Releases {
  latest: string;
  /** When each version was published, in milliseconds, where the registry says. */
  times: Map<string, number | undefined>;
}

/** What the project says of a Python package's origin. `only` overrides the user's settings, and may be empty. */
export type PythonSource = PythonIndexes | { only: PythonIndex[] };

export interface NetworkOptions {
  root: string;
  env: Record<string, string | undefined>;
  seconds: number;
  isTrusted: boolean;
  onNotice?: (text: string) => void;
}

/** Every method throws a `UserError` that names the cause. `npmrc` is the text of the project's own `.npmrc`. */
export interface Network {
  npmReleasesOf(name: string, npmrc: string): Promise<Releases>;
  /** The code `registry-not-asked` means that going on might have told a public index a private name. */
  pythonReleasesOf(name: string, source: PythonSource): Promise<Releases>;
  /** The address that is set for a package, or for `''` the general one. Nothing is sent. */
  npmRegistries(npmrc: string): (name: string) => string;
  /** Those of the user's own settings. */
  ownPythonIndexes(): Promise<PythonIndexes>;
  /** It is installed, and has no database on this machine. */
  isOsvOnline: boolean;
  /** Both see a copy of these files and nothing else. Undefined when the program is not installed. */
  osvScan(
    files: Map<string, Uint8Array>,
    lockFiles: { path: string; readAs: string }[],
  ): Promise<ProgramOutput | undefined>;
  npmAudit(files: Map<string, Uint8Array>, npmrc: string): Promise<ProgramOutput | undefined>;
}
