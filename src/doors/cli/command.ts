// A command is a function in `commands/` from an `Invocation` and its own flags to an `Outcome`. It is declared in
// `program.ts`, which loads it on use. It fails by throwing a `UserError` or a `Refusal`, and never sets an exit code.

import type { Paint } from '../../report/paint.ts';
import type { EXIT } from './exit-codes.ts';
import type { Progress } from './progress.ts';

export const FORMATS = ['text', 'short', 'json', 'sarif', 'github', 'markdown', 'html'] as const;
/** `prompt` is a request for a model. */
export type Format = (typeof FORMATS)[number] | 'prompt';

/** The flags that all commands share, validated. */
export interface Invocation {
  /** Absolute, after `-C`. Every path on the command line is relative to it. */
  cwd: string;
  /** With `-C`. */
  isFolderGiven: boolean;
  format: Format;
  /** The absolute path of the file that gets the result, in place of stdout. */
  output: string | undefined;
  now: Date | undefined;
  env: NodeJS.ProcessEnv;
  progress: Progress;
}

/** Says what to run once the whole line has been read. */
export type Choose = (run: (invocation: Invocation) => Promise<Outcome>, formats?: readonly Format[]) => void;

/** For a command that has only text and JSON, `plainOutcome` makes one. */
export interface Outcome {
  status: keyof typeof EXIT;
  render(format: Format, paint: Paint): string | Promise<string>;
}
